#include "rank/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "rank/paired_test.hpp"
#include "support/text.hpp"

namespace Atoll::rank {

std::vector<NamedPart> parts_of(const RankingData& data) {
  std::vector<NamedPart> parts{{"train", data.train}};
  if (data.valid) parts.push_back({"valid", *data.valid});
  if (data.test) parts.push_back({"test", *data.test});
  return parts;
}

std::vector<Metric> usual_metrics(const Dataset& data) {
  return data.is_pool ? trec_metrics(kUsualDepth, kUsualRecallDepth) : ranking_metrics(kUsualDepth);
}

PartMetrics measure(std::span<const double> scores, const NamedPart& part, const Split& split) {
  std::vector<Metric> metrics = usual_metrics(part.data);
  if (std::ranges::count(metrics, split.fitness) == 0) metrics.push_back(split.fitness);
  const std::vector<double> values = evaluate(part.data, scores, metrics, split.convention(), split.labels);
  PartMetrics measured{part.name, part.data.size(), static_cast<int>(part.data.queries.size()), 0, {}};
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    measured.metrics.push_back({name_of(metrics[index]), values[index]});
    if (metrics[index] == split.fitness) measured.fitness = values[index];
  }
  return measured;
}

EvaluatedModel evaluated(Model model, const Split& split, int threads) {
  std::vector<PartMetrics> parts;
  for (const NamedPart& part : parts_of(split.data))
    parts.push_back(measure(predict(model, part.data, threads), part, split));
  return {std::move(model), std::move(parts)};
}

Comparison compare(std::span<const double> scores, std::span<const double> reference_scores,
                   const NamedPart& part, const Split& split, double variance_factor) {
  const auto values = evaluate_queries(part.data, scores, split.fitness, split.convention(), split.labels);
  const auto references =
      evaluate_queries(part.data, reference_scores, split.fitness, split.convention(), split.labels);
  const PairedTest test = paired_test(values, references, variance_factor);
  Comparison comparison{part.name,    test.gain, test.gain - test.margin, test.gain + test.margin,
                        test.p_value, {}};
  for (std::size_t query = 0; query < values.size(); ++query) {
    if (values[query].weight > 0)
      comparison.queries.push_back(
          {part.data.queries[query].name, values[query].mean(), references[query].mean()});
  }
  std::ranges::sort(comparison.queries, {}, [](const QueryFitness& each) {
    const std::optional<std::int64_t> number = parse_integer(each.query);
    return std::tuple(!number, number.value_or(0), std::string_view(each.query));
  });
  return comparison;
}

std::optional<std::string> describe_non_finite(std::span<const double> scores, const Dataset& data) {
  const auto is_bad = [&](const Document& document) { return !std::isfinite(scores[document.row]); };
  const auto others = std::ranges::count_if(data.documents, is_bad) - 1;
  if (others < 0) return std::nullopt;
  const auto first = std::ranges::min_element(data.documents, {}, [&](const Document& document) {
    return std::pair(!is_bad(document), document.row);
  });
  return fmt::format("row {} of {} {} NaN or an infinity", first->row + 1, data.path.string(),
                     others == 0 ? "scores" : fmt::format("and {} more score", others));
}

}  // namespace Atoll::rank
