#include "rank/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "rank/documents.hpp"
#include "rank/paired_test.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kListedQueries = 10;
constexpr std::size_t kListedResults = 5;

std::vector<MovedQuery::Result> first_results(const Dataset& data, const Query& query,
                                              std::span<const double> scores) {
  std::vector<Document> order = ranked(documents_of(data, query), scores);
  // Of tied documents the worse comes first, whatever the order of the rows.
  std::ranges::stable_sort(
      order, {}, [&](const Document& document) { return std::pair(-scores[document.row], document.label); });
  const std::vector<std::string>& names = *data.document_names;
  std::vector<MovedQuery::Result> results;
  for (const Document& document : std::span(order).first(std::min(order.size(), kListedResults))) {
    const bool is_named = document.row < std::ssize(names) && !names[document.row].empty();
    results.push_back(
        {is_named ? names[document.row] : fmt::format("row {}", document.row + 1),
         data.exposures ? static_cast<float>(gain(document.label, data.gain)) : document.label});
  }
  return results;
}

// Those that gained most, or for a sign of -1, lost most.
std::vector<MovedQuery> most_moved(std::vector<QueryFitness> queries, int sign, const Dataset& data,
                                   std::span<const double> scores, std::span<const double> reference_scores) {
  const auto change = [&](const QueryFitness& query) {
    return sign * query.weight * (query.model - query.reference);
  };
  std::erase_if(queries, [&](const QueryFitness& query) { return !(change(query) > 0); });
  std::ranges::stable_sort(queries, std::greater(), change);
  std::vector<MovedQuery> moved;
  for (const QueryFitness& figures : std::span(queries).first(std::min(queries.size(), kListedQueries))) {
    const Query& query = *std::ranges::find(data.queries, figures.query, &Query::name);
    moved.push_back({figures, query.text, first_results(data, query, reference_scores),
                     first_results(data, query, scores)});
  }
  return moved;
}

}  // namespace

std::vector<NamedPart> parts_of(const RankingData& data) {
  std::vector<NamedPart> parts{{"train", data.train}};
  if (data.valid) parts.push_back({"valid", *data.valid});
  if (data.test) parts.push_back({"test", *data.test});
  return parts;
}

std::vector<Metric> usual_metrics(const Dataset& data) {
  if (data.exposures) return {{Measure::kNdcg, kUsualDepth}};  // the others need grades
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
  QueryValue loss;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (values[index].weight == 0) continue;
    const Query& query = part.data.queries[index];
    comparison.queries.push_back({query.name, values[index].mean(), references[index].mean(), query.weight});
    loss = {loss.sum + std::max(references[index].sum - values[index].sum, 0.0),
            loss.weight + values[index].weight};
  }
  comparison.mean_loss = loss.weight > 0 ? loss.mean() : 0;
  std::ranges::sort(comparison.queries, {}, [](const QueryFitness& each) {
    const std::optional<std::int64_t> number = parse_integer(each.query);
    return std::tuple(!number, number.value_or(0), std::string_view(each.query));
  });
  comparison.most_gained = most_moved(comparison.queries, 1, part.data, scores, reference_scores);
  comparison.most_lost = most_moved(comparison.queries, -1, part.data, scores, reference_scores);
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
