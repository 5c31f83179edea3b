#include "api/rank_evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rank/paired_test.hpp"

namespace Atoll {

std::vector<NamedPart> parts_of(const RankingData& data) {
  std::vector<NamedPart> parts{{"train", data.train}};
  if (data.valid) parts.push_back({"valid", *data.valid});
  if (data.test) parts.push_back({"test", *data.test});
  return parts;
}

std::vector<rank::Metric> usual_metrics(const rank::Dataset& data) {
  return data.gain == rank::Gain::kLinear ? rank::trec_metrics(rank::kUsualDepth, rank::kUsualRecallDepth)
                                          : rank::ranking_metrics(rank::kUsualDepth);
}

PartMetrics measure(std::span<const double> scores, const NamedPart& part, const RankTask& task,
                    rank::Ties ties) {
  std::vector<rank::Metric> metrics = usual_metrics(part.data);
  if (std::ranges::count(metrics, task.fitness) == 0) metrics.push_back(task.fitness);
  const std::vector<double> values = evaluate(part.data, scores, metrics, {task.empty, ties}, task.labels);
  PartMetrics measured{part.name, part.data.size(), static_cast<int>(part.data.queries.size()), 0, {}};
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    measured.metrics.push_back({name_of(metrics[index]), values[index]});
    if (metrics[index] == task.fitness) measured.fitness = values[index];
  }
  return measured;
}

EvaluatedModel evaluated(rank::Model model, const RankTask& task, int threads, rank::Ties ties) {
  std::vector<PartMetrics> parts;
  for (const NamedPart& part : parts_of(task.data))
    parts.push_back(measure(predict(model, part.data, threads), part, task, ties));
  return {std::move(model), std::move(parts), ties == rank::Ties::kBothOrders};
}

Comparison compare(std::span<const double> scores, std::span<const double> reference_scores,
                   const NamedPart& part, const RankTask& task) {
  const auto values = evaluate_queries(part.data, scores, task.fitness, {task.empty}, task.labels);
  const auto references =
      evaluate_queries(part.data, reference_scores, task.fitness, {task.empty}, task.labels);
  const rank::PairedTest test = paired_test(values, references);
  Comparison comparison{part.name,    test.gain, test.gain - test.margin, test.gain + test.margin,
                        test.p_value, {}};
  for (std::size_t query = 0; query < values.size(); ++query) {
    if (values[query].weight > 0)
      comparison.queries.push_back(
          {part.data.queries[query].name, values[query].mean(), references[query].mean()});
  }
  return comparison;
}

std::optional<std::string> describe_non_finite(std::span<const double> scores, const rank::Dataset& data) {
  const auto is_bad = [&](const rank::Document& document) { return !std::isfinite(scores[document.row]); };
  const auto first = std::ranges::find_if(data.documents, is_bad);
  if (first == data.documents.end()) return std::nullopt;
  const auto others = std::ranges::count_if(data.documents, is_bad) - 1;
  return fmt::format("row {} of {} {} NaN or an infinity", first->row + 1, data.path.string(),
                     others == 0 ? "scores" : fmt::format("and {} more score", others));
}

}  // namespace Atoll
