#include "rank/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "rank/documents.hpp"
#include "rank/tied_ranking.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::array<std::string_view, 7> kNames{"ndcg", "err", "map", "mrr", "p", "recall", "accuracy"};
// ERR assumes labels from 0 to 4, as RankLib does, unless the data has higher ones.
constexpr float kErrMaxLabel = 4;

double err_divisor(float max_label) { return std::exp2(double{std::max(max_label, kErrMaxLabel)}); }

bool needs_depth(Measure measure) {
  return measure == Measure::kNdcg || measure == Measure::kErr || measure == Measure::kPrecision ||
         measure == Measure::kRecall;
}

double ideal_dcg(std::span<const float> labels, std::size_t depth, Gain kind) {
  std::vector<float> ideal(std::min(depth, labels.size()));
  std::ranges::partial_sort_copy(labels, ideal, std::greater());
  double sum = 0;
  for (int rank = 0; rank < std::ssize(ideal); ++rank) sum += gain(ideal[rank], kind) * discount(rank);
  return sum;
}

std::size_t depth_of(const Metric& metric) {
  return metric.depth > 0 ? metric.depth : std::numeric_limits<std::size_t>::max();
}

Ties ties_of(const Convention& convention, const Dataset& data) {
  return convention.ties.value_or(data.is_pool ? Ties::kFileOrder : Ties::kMean);
}

struct ScoredDocument {
  double score;
  float label;
  int row;
};

// Moves the best to the front, in order, down to `depth` and to the end of any tie there. Returns their
// number.
std::size_t sort_top(std::vector<ScoredDocument>& documents, std::size_t depth, Ties ties) {
  const auto is_before = [ties](const ScoredDocument& one, const ScoredDocument& other) {
    if (one.score != other.score) return one.score > other.score;
    return ties == Ties::kFileOrder ? one.row < other.row : one.label < other.label;
  };
  if (depth >= documents.size()) {
    std::ranges::sort(documents, is_before);
    return documents.size();
  }
  const auto cut = documents.begin() + static_cast<std::ptrdiff_t>(depth);
  std::partial_sort(documents.begin(), cut, documents.end(), is_before);
  const auto end = std::partition(cut, documents.end(),
                                  [&](const ScoredDocument& each) { return each.score == cut[-1].score; });
  std::sort(cut, end, is_before);
  return end - documents.begin();
}

// From the least, so that the order of the queries does not show in the last digits.
double mean_of(std::vector<QueryValue> values) {
  std::ranges::sort(values, {}, &QueryValue::sum);
  QueryValue total;
  for (const QueryValue& value : values) total = {total.sum + value.sum, total.weight + value.weight};
  return total.weight > 0 ? total.mean() : 0;
}

double count_relevant(std::span<const float> labels) {
  return static_cast<double>(std::ranges::count_if(labels, is_relevant));
}

// Indexed [metric][query].
std::vector<std::vector<QueryValue>> query_values(const Dataset& data, std::span<const double> scores,
                                                  std::span<const Metric> metrics,
                                                  const Convention& convention, LabelRange predictable) {
  const Grading grading{convention.empty, label_range(data).highest, data.gain};
  const Ties ties = ties_of(convention, data);
  std::size_t depth = 1;
  for (const Metric& metric : metrics) depth = std::max(depth, metric.ranks() ? depth_of(metric) : 1);

  std::vector<std::vector<QueryValue>> values(metrics.size());
  std::vector<ScoredDocument> retrieved;
  std::vector<float> labels;
  std::vector<double> top_scores;
  for (const Query& query : data.queries) {
    retrieved.clear();
    labels = query.unretrieved;
    for (const Document& document : documents_of(data, query)) {
      if (std::isfinite(scores[document.row])) {
        retrieved.push_back({scores[document.row], document.label, document.row});
      } else {
        labels.push_back(document.label);
      }
    }
    const std::size_t sorted = sort_top(retrieved, depth, ties);
    labels.insert(labels.begin(), retrieved.size(), 0);
    std::ranges::transform(retrieved, labels.begin(), &ScoredDocument::label);
    top_scores.resize(ties == Ties::kMean ? sorted : 0);
    std::ranges::transform(std::span(retrieved).first(top_scores.size()), top_scores.begin(),
                           &ScoredDocument::score);

    for (std::size_t index = 0; index < metrics.size(); ++index) {
      if (metrics[index].ranks()) {
        const std::optional<double> value = query_metric(metrics[index], labels, sorted, grading, top_scores);
        values[index].push_back(value ? QueryValue{*value * query.weight, query.weight} : QueryValue{});
      } else {
        const auto is_right = [&](const ScoredDocument& document) {
          return predicted_label(document.score, predictable) == document.label;
        };
        values[index].push_back(
            {query.weight * static_cast<double>(std::ranges::count_if(retrieved, is_right)),
             query.weight * query.size()});
      }
    }
  }
  return values;
}

}  // namespace

std::optional<Metric> parse_metric(std::string_view name) {
  const std::size_t at = name.find('@');
  const auto* const found = std::ranges::find(kNames, to_upper(name.substr(0, at)), to_upper);
  if (found == kNames.end()) return std::nullopt;
  const auto measure = static_cast<Measure>(found - kNames.begin());
  if (at == std::string_view::npos)
    return needs_depth(measure) ? std::nullopt : std::optional(Metric{measure});
  if (measure == Measure::kAccuracy) return std::nullopt;
  const std::int64_t depth = parse_integer(name.substr(at + 1)).value_or(0);
  if (depth < 1 || depth > std::numeric_limits<int>::max()) return std::nullopt;
  return Metric{measure, static_cast<int>(depth)};
}

std::string name_of(const Metric& metric) {
  const std::string name(kNames.at(static_cast<std::size_t>(metric.measure)));
  return metric.depth > 0 ? fmt::format("{}@{}", name, metric.depth) : name;
}

std::vector<Metric> ranking_metrics(int depth) {
  using enum Measure;
  return {{kNdcg, depth}, {kErr, depth}, {kMap}, {kMrr}, {kPrecision, depth}};
}

std::vector<Metric> trec_metrics(int depth, int recall_depth) {
  using enum Measure;
  return {{kNdcg, depth}, {kMap}, {kRecall, recall_depth}, {kMrr}, {kPrecision, depth}};
}

std::string describe(const Convention& convention, const Dataset& data) {
  constexpr std::array kEmpty{"counts 0", "counts 1 in NDCG and MAP", "is skipped"};
  constexpr std::array kTies{"count as the mean over their orders", "keep the file's order",
                             "put the worst label first"};
  const Ties ties = ties_of(convention, data);
  const char* const tie_rule = data.is_pool && ties == Ties::kFileOrder
                                   ? "put the greater docno first"
                                   : kTies.at(static_cast<std::size_t>(ties));
  const char* const empty_rule = kEmpty.at(static_cast<std::size_t>(convention.empty));
  const char* const gain_rule = data.gain == Gain::kLinear ? "the gain is the label" : "gain 2^label - 1";
  const bool has_fractions = std::ranges::any_of(
      data.documents, [](const Document& document) { return 0 < document.label && document.label < 1; });
  const char* const relevance = has_fractions
                                    ? "MAP, MRR and P count labels from 1; a query whose labels are all 0"
                                    : "relevant from label 1; a query with nothing relevant";
  if (data.is_pool) {
    return fmt::format("{}{}, and the ideal ranking is that of the qrels; {} {}; tied scores {}",
                       data.gain == Gain::kLinear ? "as in trec_eval: " : "", gain_rule, relevance,
                       empty_rule, tie_rule);
  }
  const char* const weight_rule = data.has_weights ? "queries count by their weights; " : "";
  if (data.exposures)
    return fmt::format("{}a document's gain is its click rate, corrected for its positions; tied scores {}",
                       weight_rule, tie_rule);
  return fmt::format("{}{}; ERR stops with {} / {:g}; {} {}; tied scores {}", weight_rule, gain_rule,
                     data.gain == Gain::kLinear ? "(2^label - 1)" : "gain",
                     err_divisor(label_range(data).highest), relevance, empty_rule, tie_rule);
}

// exp2 is exact for integer labels, and expm1 keeps the gain of a tiny label from cancelling to 0.
double gain(float label, Gain kind) {
  if (kind == Gain::kLinear) return label;
  return label < 1 ? std::expm1(label * std::numbers::ln2) : std::exp2(double{label}) - 1;
}

double discount(int rank) { return 1 / std::log2(rank + 2.0); }

double stop_probability(float label, float max_label) { return gain(label) / err_divisor(max_label); }

std::optional<double> query_metric(const Metric& metric, std::span<const float> labels, std::size_t retrieved,
                                   const Grading& grading, std::span<const double> scores) {
  if (std::ranges::all_of(labels, [](float label) { return label == 0; })) {
    if (grading.empty == EmptyQueries::kSkip) return std::nullopt;
    return grading.empty == EmptyQueries::kOne &&
           (metric.measure == Measure::kNdcg || metric.measure == Measure::kMap);
  }
  const TiedRanking ranking(labels.first(retrieved), scores, depth_of(metric));
  const auto relevant_found = [&] {
    return ranking.weighted_sum(is_relevant, [](int /*rank*/) { return 1.0; });
  };
  switch (metric.measure) {
    case Measure::kNdcg:
      return ranking.weighted_sum([&](float label) { return gain(label, grading.gain); }, discount) /
             ideal_dcg(labels, metric.depth, grading.gain);
    case Measure::kErr:
      return ranking.expected_reciprocal_rank(
          [&](float label) { return stop_probability(label, grading.max_label); });
    case Measure::kMap:
      return ranking.sum_of_precisions() / std::max(count_relevant(labels), 1.0);
    case Measure::kMrr:
      return ranking.reciprocal_rank();
    case Measure::kPrecision:
      return relevant_found() / metric.depth;
    case Measure::kRecall:
      return relevant_found() / std::max(count_relevant(labels), 1.0);
    case Measure::kAccuracy:
      break;
  }
  return std::nullopt;
}

double predicted_label(double score, LabelRange labels) {
  return std::clamp<double>(std::floor(score + 0.5), std::round(labels.lowest), std::round(labels.highest));
}

std::vector<Document> ranked(std::span<const Document> documents, std::span<const double> scores) {
  std::vector<Document> order(documents.begin(), documents.end());
  std::erase_if(order, [&](const Document& document) { return !std::isfinite(scores[document.row]); });
  std::ranges::sort(order, {},
                    [&](const Document& document) { return std::pair(-scores[document.row], document.row); });
  return order;
}

std::vector<QueryValue> evaluate_queries(const Dataset& data, std::span<const double> scores,
                                         const Metric& metric, const Convention& convention,
                                         LabelRange predictable) {
  return std::move(query_values(data, scores, {&metric, 1}, convention, predictable).front());
}

std::vector<double> evaluate(const Dataset& data, std::span<const double> scores,
                             std::span<const Metric> metrics, const Convention& convention,
                             LabelRange predictable) {
  std::vector<double> means(metrics.size());
  std::ranges::transform(query_values(data, scores, metrics, convention, predictable), means.begin(),
                         mean_of);
  return means;
}

}  // namespace Atoll::rank
