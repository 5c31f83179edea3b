#include "rank/scoring/scoring_data.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>

#include "cluster/threads.hpp"
#include "rank/documents.hpp"

namespace Atoll::rank {
namespace {

// A perfect query in fixed point: coarse enough that single precision hits it exactly.
constexpr double kPerfect = 1 << 20;
constexpr int kLabelsPerHeat = 64;
constexpr double kMinRadius = 1e-12;

double worth_of(float label, Measure measure, float highest_label) {
  if (measure == Measure::kNdcg) return gain(label);
  return measure == Measure::kErr ? stopping_chance(label, highest_label) : is_relevant(label);
}

}  // namespace

ScoringData::ScoringData(const Dataset& data, const Basis& basis, const Metric& metric, EmptyQueries empty,
                         LabelRange predictable, int threads)
    : data_(data), basis_(basis) {
  if (!metric.ranks()) {
    line_up_labels(predictable);
    return;
  }
  set_rule(metric);
  line_up_queries(metric, empty);
  parallel_for(threads, std::ssize(query_blocks_),
               [&](std::int64_t heat, int) { frame(query_blocks_[heat]); });
}

void ScoringData::line_up_labels(LabelRange predictable) {
  rule_.method = Method::kExactLabels;
  rule_.lowest_label = std::round(predictable.lowest);
  rule_.highest_label = std::round(predictable.highest);
  for (int begin = 0; begin < data_.size(); begin += kLabelsPerHeat) {
    query_blocks_.push_back({begin, std::min(kLabelsPerHeat, data_.size() - begin)});
  }
  unit_ = -1.0 / data_.size();
}

void ScoringData::set_rule(const Metric& metric) {
  const int longest = std::ranges::max(data_.queries, {}, &Query::size).size();
  const int depth = metric.depth > 0 ? std::min(metric.depth, longest) : longest;
  for (int rank = 0; rank < depth; ++rank) {
    discounts_.push_back(static_cast<float>(metric.measure == Measure::kNdcg        ? discount(rank)
                                            : metric.measure == Measure::kPrecision ? 1
                                                                                    : 1.0 / (rank + 1)));
  }
  rule_.method = depth <= kShallowTop   ? Method::kTopTen
                 : depth <= kDeepestTop ? Method::kTopTwenty
                                        : Method::kFullSort;
  rule_.depth = depth;
  rule_.discounts = discounts_.data();
  std::copy_n(discounts_.begin(), std::min(depth, kDeepestTop), rule_.top_discounts);
  rule_.stopping = metric.measure == Measure::kErr || metric.measure == Measure::kMrr ? 1 : 0;
  rule_.counting = metric.measure == Measure::kMap ? 1 : 0;
}

void ScoringData::line_up_queries(const Metric& metric, EmptyQueries empty) {
  const float highest_label = label_range(data_).highest;
  grades_.resize(data_.size());
  std::vector<float> labels;
  int counted = 0;
  for (const Query& query : data_.queries) {
    labels.clear();
    for (const Document& document : documents_of(data_, query)) labels.push_back(document.label);
    const std::optional<double> as_filed = value_of(metric, labels, empty, highest_label);
    if (!as_filed) continue;
    ++counted;
    const auto [least, most] = std::ranges::minmax(labels);
    if (!is_relevant(most) ||
        worth_of(least, metric.measure, highest_label) == worth_of(most, metric.measure, highest_label)) {
      settled_cost_ -= std::llround(*as_filed * kPerfect);
    } else {
      query_blocks_.push_back({query.begin, query.size()});
      grade(query, metric, highest_label, query_blocks_.back());
    }
  }
  unit_ = -1 / (kPerfect * std::max(counted, 1));
}

// Whole labels up to 9 have exact grades. Others are rounded to a 511th of the query's best.
void ScoringData::grade(const Query& query, const Metric& metric, float highest_label, QueryBlock& heat) {
  const std::span<const Document> documents = documents_of(data_, query);
  const auto worth = [&](float label) { return worth_of(label, metric.measure, highest_label); };
  const double best = worth(std::ranges::max(documents, {}, &Document::label).label);
  const bool exact =
      best <= worth(1) * kTopGrade && std::ranges::all_of(documents, [&](const Document& document) {
        return std::fmod(worth(document.label), worth(1)) == 0;
      });
  const double unit = exact ? worth(1) : best / kTopGrade;
  const std::span<std::uint16_t> grades = std::span(grades_).subspan(query.begin, query.size());
  std::ranges::transform(documents, grades.begin(), [&](const Document& document) {
    return static_cast<std::uint16_t>(std::lround(worth(document.label) / unit));
  });

  double divisor = metric.measure == Measure::kPrecision ? metric.depth : 1;
  if (metric.measure == Measure::kMap) divisor = static_cast<double>(std::ranges::count(grades, 1));
  if (metric.measure == Measure::kNdcg) {
    std::vector<std::uint16_t> ideal(std::min(grades.size(), discounts_.size()));
    std::ranges::partial_sort_copy(grades, ideal, std::greater());
    divisor = 0;
    for (int rank = 0; rank < std::ssize(ideal); ++rank) divisor += ideal[rank] * discount(rank);
  }
  heat.unit = metric.measure == Measure::kNdcg ? 1 : static_cast<float>(unit);  // NDCG's cancels
  heat.weight = static_cast<float>(kPerfect / divisor);
}

// The pivot is the document nearest to the query's mean. Unlike the mean it needs no storage, and features
// that are constant in the query cancel exactly.
void ScoringData::frame(QueryBlock& heat) const {
  Eigen::VectorXf row(basis_.stride());
  const auto row_of = [&](int document) -> const Eigen::VectorXf& {
    basis_.expand(data_.documents[heat.begin + document].features, row.data());
    return row;
  };
  Eigen::VectorXf mean = Eigen::VectorXf::Zero(row.size());
  for (int document = 0; document < heat.size; ++document) mean += row_of(document);
  mean /= static_cast<float>(heat.size);

  float nearest = std::numeric_limits<float>::infinity();
  for (int document = 0; document < heat.size; ++document) {
    const float distance = (row_of(document) - mean).squaredNorm();
    if (distance < nearest) heat.pivot = document;
    nearest = std::min(nearest, distance);
  }
  Eigen::VectorXf pivot(row.size());
  basis_.expand(data_.documents[heat.begin + heat.pivot].features, pivot.data());
  double radius = kMinRadius;
  for (int document = 0; document < heat.size; ++document)
    radius = std::max<double>(radius, (row_of(document) - pivot).norm());
  heat.scale = static_cast<float>(kLongestRow / radius);
}

Quad ScoringData::quad(const QueryBlock& heat, int index) const {
  Quad quad{{}, heat.unit, heat.weight, index + 1 == heat.quads()};
  for (int i = 0; i < kQuad; ++i) {
    const int document = heat.begin + index * kQuad + i;
    const bool real = document < heat.begin + heat.size;
    if (ranks()) {
      quad.tags[i] = real ? grade_tag(grades_[document]) : kPaddingTag;
    } else {
      quad.tags[i] = std::bit_cast<std::uint32_t>(real ? data_.documents[document].label : kNoLabel);
    }
  }
  return quad;
}

void ScoringData::write_rows(const QueryBlock& heat, int first, int count, float* rows) const {
  Eigen::Map<Eigen::MatrixXf> written(rows, basis_.stride(), count);
  const int real = std::clamp(heat.size - first, 0, count);
  written.rightCols(count - real).setZero();
  if (real == 0) return;
  Eigen::VectorXf pivot(basis_.stride());
  if (ranks()) basis_.expand(data_.documents[heat.begin + heat.pivot].features, pivot.data());
  for (int row = 0; row < real; ++row) {
    basis_.expand(data_.documents[heat.begin + first + row].features, written.col(row).data());
    if (ranks()) written.col(row) = (written.col(row) - pivot) * heat.scale;
  }
}

float ScoringData::merit(const QueryBlock& heat, int document) const {
  if (!ranks()) return data_.documents[heat.begin + document].label;
  return static_cast<float>(grades_[heat.begin + document] * double{heat.unit} * heat.weight / kPerfect);
}

}  // namespace Atoll::rank
