#include "rank/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rank/paired_test.hpp"

namespace Atoll::rank {

std::vector<NamedPart> parts_of(const RankingData& data) {
  std::vector<NamedPart> parts{{"train", data.train}};
  if (data.valid) parts.push_back({"valid", *data.valid});
  if (data.test) parts.push_back({"test", *data.test});
  return parts;
}

std::vector<Metric> usual_metrics(const Dataset& data) {
  return data.gain == Gain::kLinear ? trec_metrics(kUsualDepth, kUsualRecallDepth)
                                    : ranking_metrics(kUsualDepth);
}

PartMetrics measure(std::span<const double> scores, const NamedPart& part, const Split& split, Ties ties) {
  std::vector<Metric> metrics = usual_metrics(part.data);
  if (std::ranges::count(metrics, split.fitness) == 0) metrics.push_back(split.fitness);
  const std::vector<double> values = evaluate(part.data, scores, metrics, {split.empty, ties}, split.labels);
  PartMetrics measured{part.name, part.data.size(), static_cast<int>(part.data.queries.size()), 0, {}};
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    measured.metrics.push_back({name_of(metrics[index]), values[index]});
    if (metrics[index] == split.fitness) measured.fitness = values[index];
  }
  return measured;
}

EvaluatedModel evaluated(Model model, const Split& split, int threads, Ties ties) {
  std::vector<PartMetrics> parts;
  for (const NamedPart& part : parts_of(split.data))
    parts.push_back(measure(predict(model, part.data, threads), part, split, ties));
  return {std::move(model), std::move(parts), ties == Ties::kBothOrders};
}

Comparison compare(std::span<const double> scores, std::span<const double> reference_scores,
                   const NamedPart& part, const Split& split) {
  const auto values = evaluate_queries(part.data, scores, split.fitness, {split.empty}, split.labels);
  const auto references =
      evaluate_queries(part.data, reference_scores, split.fitness, {split.empty}, split.labels);
  const PairedTest test = paired_test(values, references);
  Comparison comparison{part.name,    test.gain, test.gain - test.margin, test.gain + test.margin,
                        test.p_value, {}};
  for (std::size_t query = 0; query < values.size(); ++query) {
    if (values[query].weight > 0)
      comparison.queries.push_back(
          {part.data.queries[query].name, values[query].mean(), references[query].mean()});
  }
  return comparison;
}

std::optional<std::string> describe_non_finite(std::span<const double> scores, const Dataset& data) {
  const auto is_bad = [&](const Document& document) { return !std::isfinite(scores[document.row]); };
  const auto first = std::ranges::find_if(data.documents, is_bad);
  if (first == data.documents.end()) return std::nullopt;
  const auto others = std::ranges::count_if(data.documents, is_bad) - 1;
  return fmt::format("row {} of {} {} NaN or an infinity", first->row + 1, data.path.string(),
                     others == 0 ? "scores" : fmt::format("and {} more score", others));
}

}  // namespace Atoll::rank
