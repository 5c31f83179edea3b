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

constexpr std::array<std::string_view, 6> kNames{"ndcg", "err", "map", "mrr", "p", "accuracy"};
// ERR assumes labels from 0 to 4, as RankLib does, unless the data has higher ones.
constexpr float kErrMaxLabel = 4;

double err_divisor(float max_label) { return std::exp2(double{std::max(max_label, kErrMaxLabel)}); }

bool has_depth(Measure measure) {
  return measure == Measure::kNdcg || measure == Measure::kErr || measure == Measure::kPrecision;
}

double dcg(std::span<const float> labels) {
  double sum = 0;
  for (int rank = 0; rank < std::ssize(labels); ++rank) sum += gain(labels[rank]) * discount(rank);
  return sum;
}

double ndcg(std::span<const float> top, std::span<const float> all) {
  std::vector<float> ideal(top.size());
  std::ranges::partial_sort_copy(all, ideal, std::greater());
  return dcg(top) / dcg(ideal);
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

double average_precision(std::span<const float> all) {
  double sum = 0;
  double found = 0;
  for (int rank = 0; rank < std::ssize(all); ++rank) {
    if (is_relevant(all[rank])) sum += ++found / (rank + 1);
  }
  return found > 0 ? sum / found : 0;
}

double reciprocal_rank(std::span<const float> all) {
  const auto first_relevant = std::ranges::find_if(all, is_relevant);
  return first_relevant == all.end() ? 0 : 1 / static_cast<double>(first_relevant - all.begin() + 1);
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
  return fmt::format("gain 2^label - 1; ERR stops with gain / {:g}; {} {}; tied scores {}",
                     err_divisor(label_range(data).highest), relevance,
                     kEmpty.at(static_cast<std::size_t>(convention.empty)),
                     kTies.at(static_cast<std::size_t>(convention.ties)));
}

// exp2 is exact for integer labels, and expm1 keeps the gain of a tiny label from cancelling to 0.
double gain(float label) {
  return label < 1 ? std::expm1(label * std::numbers::ln2) : std::exp2(double{label}) - 1;
}

double discount(int rank) { return 1 / std::log2(rank + 2.0); }

double stop_probability(float label, float max_label) { return gain(label) / err_divisor(max_label); }

std::optional<double> query_metric(const Metric& metric, std::span<const float> ranked, EmptyQueries empty,
                                   float max_label) {
  if (std::ranges::all_of(ranked, [](float label) { return label == 0; })) {
    if (empty == EmptyQueries::kSkip) return std::nullopt;
    return empty == EmptyQueries::kOne &&
           (metric.measure == Measure::kNdcg || metric.measure == Measure::kMap);
  }
  const std::span<const float> top = ranked.first(std::min<std::size_t>(metric.depth, ranked.size()));
  switch (metric.measure) {
    case Measure::kNdcg:
      return ndcg(top, ranked);
    case Measure::kErr:
      return expected_reciprocal_rank(top, max_label);
    case Measure::kMap:
      return average_precision(ranked);
    case Measure::kMrr:
      return reciprocal_rank(ranked);
    case Measure::kPrecision:
      return static_cast<double>(std::ranges::count_if(top, is_relevant)) / metric.depth;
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
    return std::tuple(-scores[document.row], label, position);
  });
  return order;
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
  const float max_label = label_range(data).highest;
  std::vector<double> sums(metrics.size());
  std::vector<double> counts(metrics.size());
  std::vector<float> labels;
  for (const Query& query : data.queries) {
    labels.clear();
    int correct = 0;
    for (const Document& document : ranked(documents_of(data, query), scores, convention.ties)) {
      labels.push_back(document.label);
      correct += predicted_label(scores[document.row], predictable) == document.label;
    }
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      if (!metrics[index].ranks()) {
        sums[index] += correct;
        counts[index] += query.size();
      } else if (const auto value = query_metric(metrics[index], labels, convention.empty, max_label)) {
        sums[index] += *value;
        ++counts[index];
      }
    }
  }
  for (std::size_t index = 0; index < sums.size(); ++index) sums[index] /= std::max(counts[index], 1.0);
  return sums;
}

}  // namespace Atoll::rank
