#include "rank/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <tuple>

#include "rank/documents.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

constexpr std::array<std::string_view, 7> kNames{"ndcg", "err", "map", "mrr", "p", "recall", "accuracy"};
// ERR assumes labels from 0 to 4, as RankLib does, unless the data has higher ones.
constexpr float kErrMaxLabel = 4;

double err_divisor(float max_label) { return std::exp2(double{std::max(max_label, kErrMaxLabel)}); }

bool has_depth(Measure measure) {
  return measure == Measure::kNdcg || measure == Measure::kErr || measure == Measure::kPrecision ||
         measure == Measure::kRecall;
}

double dcg(std::span<const float> labels, Gain kind) {
  double sum = 0;
  for (int rank = 0; rank < std::ssize(labels); ++rank) sum += gain(labels[rank], kind) * discount(rank);
  return sum;
}

double ideal_dcg(std::span<const float> labels, std::size_t depth, Gain kind) {
  std::vector<float> ideal(std::min(depth, labels.size()));
  std::ranges::partial_sort_copy(labels, ideal, std::greater());
  return dcg(ideal, kind);
}

double expected_reciprocal_rank(std::span<const float> top, float max_label) {
  double sum = 0;
  double reach_probability = 1;
  for (int rank = 0; rank < std::ssize(top); ++rank) {
    const double stop = stop_probability(top[rank], max_label);
    sum += reach_probability * stop / (rank + 1);
    reach_probability *= 1 - stop;
  }
  return sum;
}

double sum_of_precisions(std::span<const float> ranking) {
  double sum = 0;
  double found = 0;
  for (int rank = 0; rank < std::ssize(ranking); ++rank) {
    if (is_relevant(ranking[rank])) sum += ++found / (rank + 1);
  }
  return sum;
}

double reciprocal_rank(std::span<const float> ranking) {
  const auto first_relevant = std::ranges::find_if(ranking, is_relevant);
  return first_relevant == ranking.end() ? 0 : 1 / static_cast<double>(first_relevant - ranking.begin() + 1);
}

double count_relevant(std::span<const float> labels) {
  return static_cast<double>(std::ranges::count_if(labels, is_relevant));
}

// Calls add(index of the metric, its QueryValue) for each metric of each query.
template <class Add>
void for_each_query_value(const Dataset& data, std::span<const double> scores,
                          std::span<const Metric> metrics, const Convention& convention,
                          LabelRange predictable, const Add& add) {
  const Grading grading{convention.empty, label_range(data).highest, data.gain};
  std::vector<float> labels;
  for (const Query& query : data.queries) {
    labels.clear();
    std::size_t retrieved = 0;
    double correct = 0;
    for (const Document& document : ranked(documents_of(data, query), scores, convention.ties)) {
      labels.push_back(document.label);
      if (!std::isfinite(scores[document.row])) continue;
      ++retrieved;
      correct += predicted_label(scores[document.row], predictable) == document.label ? 1 : 0;
    }
    labels.insert(labels.end(), query.unretrieved.begin(), query.unretrieved.end());
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      if (metrics[index].ranks()) {
        const std::optional<double> value = query_metric(metrics[index], labels, retrieved, grading);
        add(index, value ? QueryValue{*value, 1} : QueryValue{});
      } else {
        add(index, QueryValue{correct, static_cast<double>(query.size())});
      }
    }
  }
}

}  // namespace

std::optional<Metric> parse_metric(std::string_view name) {
  const std::size_t at = name.find('@');
  const auto* const found = std::ranges::find(kNames, to_upper(name.substr(0, at)), to_upper);
  if (found == kNames.end()) return std::nullopt;
  const auto measure = static_cast<Measure>(found - kNames.begin());
  if (has_depth(measure) == (at == std::string_view::npos)) return std::nullopt;
  if (!has_depth(measure)) return Metric{measure};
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

EmptyQueries empty_queries_named(std::string_view name) {
  return name == "one" ? EmptyQueries::kOne : name == "skip" ? EmptyQueries::kSkip : EmptyQueries::kZero;
}

std::string describe(const Convention& convention, const Dataset& data) {
  constexpr std::array kEmpty{"counts 0", "counts 1 in NDCG and MAP", "is skipped"};
  constexpr std::array kTies{"keep the file's order", "put the worst label first", "reverse the file's order",
                             "count in the file's order and in reverse"};
  const bool has_fractions = std::ranges::any_of(
      data.documents, [](const Document& document) { return 0 < document.label && document.label < 1; });
  const char* const relevance = has_fractions
                                    ? "MAP, MRR and P count labels from 1; a query whose labels are all 0"
                                    : "relevant from label 1; a query with nothing relevant";
  if (data.gain == Gain::kLinear) {
    return fmt::format(
        "as in trec_eval: the gain is the label, and the ideal ranking is that of the qrels; {} {}; tied "
        "scores {}",
        relevance, kEmpty.at(static_cast<std::size_t>(convention.empty)),
        convention.ties == Ties::kFileOrder ? "put the greater docno first"
                                            : kTies.at(static_cast<std::size_t>(convention.ties)));
  }
  return fmt::format("gain 2^label - 1; ERR stops with gain / {:g}; {} {}; tied scores {}",
                     err_divisor(label_range(data).highest), relevance,
                     kEmpty.at(static_cast<std::size_t>(convention.empty)),
                     kTies.at(static_cast<std::size_t>(convention.ties)));
}

// exp2 is exact for integer labels, and expm1 keeps the gain of a tiny label from cancelling to 0.
double gain(float label, Gain kind) {
  if (kind == Gain::kLinear) return label;
  return label < 1 ? std::expm1(label * std::numbers::ln2) : std::exp2(double{label}) - 1;
}

double discount(int rank) { return 1 / std::log2(rank + 2.0); }

double stop_probability(float label, float max_label) { return gain(label) / err_divisor(max_label); }

std::optional<double> query_metric(const Metric& metric, std::span<const float> labels, std::size_t retrieved,
                                   const Grading& grading) {
  if (std::ranges::all_of(labels, [](float label) { return label == 0; })) {
    if (grading.empty == EmptyQueries::kSkip) return std::nullopt;
    return grading.empty == EmptyQueries::kOne &&
           (metric.measure == Measure::kNdcg || metric.measure == Measure::kMap);
  }
  const std::span<const float> ranking = labels.first(retrieved);
  const std::span<const float> top = ranking.first(std::min<std::size_t>(metric.depth, retrieved));
  switch (metric.measure) {
    case Measure::kNdcg:
      return dcg(top, grading.gain) / ideal_dcg(labels, metric.depth, grading.gain);
    case Measure::kErr:
      return expected_reciprocal_rank(top, grading.max_label);
    case Measure::kMap:
      return sum_of_precisions(ranking) / std::max(count_relevant(labels), 1.0);
    case Measure::kMrr:
      return reciprocal_rank(ranking);
    case Measure::kPrecision:
      return count_relevant(top) / metric.depth;
    case Measure::kRecall:
      return count_relevant(top) / std::max(count_relevant(labels), 1.0);
    case Measure::kAccuracy:
      break;
  }
  return std::nullopt;
}

double predicted_label(double score, LabelRange labels) {
  return std::clamp<double>(std::floor(score + 0.5), std::round(labels.lowest), std::round(labels.highest));
}

std::vector<Document> ranked(std::span<const Document> documents, std::span<const double> scores, Ties ties) {
  std::vector<Document> order(documents.begin(), documents.end());
  std::ranges::sort(order, {}, [&](const Document& document) {
    const float label = ties == Ties::kWorstFirst ? document.label : 0;
    const int position = ties == Ties::kReverseFileOrder ? -document.row : document.row;
    const double score = scores[document.row];
    return std::tuple(std::isfinite(score) ? -score : std::numeric_limits<double>::infinity(), label,
                      position);
  });
  return order;
}

std::vector<QueryValue> evaluate_queries(const Dataset& data, std::span<const double> scores,
                                         const Metric& metric, const Convention& convention,
                                         LabelRange predictable) {
  std::vector<QueryValue> values;
  for_each_query_value(data, scores, {&metric, 1}, convention, predictable,
                       [&](std::size_t, QueryValue value) { values.push_back(value); });
  return values;
}

std::vector<double> evaluate(const Dataset& data, std::span<const double> scores,
                             std::span<const Metric> metrics, const Convention& convention,
                             LabelRange predictable) {
  if (convention.ties == Ties::kBothOrders) {
    const auto with = [&](Ties ties) {
      return evaluate(data, scores, metrics, {convention.empty, ties}, predictable);
    };
    std::vector<double> means = with(Ties::kFileOrder);
    std::ranges::transform(means, with(Ties::kReverseFileOrder), means.begin(),
                           [](double forward, double reverse) { return (forward + reverse) / 2; });
    return means;
  }
  std::vector<double> sums(metrics.size());
  std::vector<double> counts(metrics.size());
  for_each_query_value(data, scores, metrics, convention, predictable,
                       [&](std::size_t index, QueryValue value) {
                         sums[index] += value.sum;
                         counts[index] += value.weight;
                       });
  for (std::size_t index = 0; index < sums.size(); ++index) sums[index] /= std::max(counts[index], 1.0);
  return sums;
}

}  // namespace Atoll::rank
