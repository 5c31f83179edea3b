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

// A query's value of 1 in fixed point: coarse enough that single precision reaches it exactly.
constexpr double kFixedPointOne = 1 << 20;
// For accuracy. Short blocks divide evenly among threads and GPU segments.
constexpr int kAccuracyBlockRows = 64;
// Keeps the scale finite in a query whose rows are all equal.
constexpr double kMinRadius = 1e-12;

// The gain and the discount in MetricSpec's formula.
double kernel_gain(Measure measure, float label, float max_label) {
  if (measure == Measure::kNdcg) return gain(label);
  if (measure == Measure::kErr) return stop_probability(label, max_label);
  return is_relevant(label) ? 1 : 0;
}

double kernel_discount(Measure measure, int rank) {
  if (measure == Measure::kNdcg) return discount(rank);
  if (measure == Measure::kPrecision) return 1;
  return 1.0 / (rank + 1);
}

MetricAlgorithm algorithm_for(int depth) {
  if (depth <= kSmallTopK) return MetricAlgorithm::kSmallTopK;
  if (depth <= kLargeTopK) return MetricAlgorithm::kLargeTopK;
  return MetricAlgorithm::kFullSort;
}

// What a query's discounted sum is divided by.
double metric_divisor(const Metric& metric, std::span<const std::uint16_t> gains) {
  if (metric.measure == Measure::kPrecision) return metric.depth;
  if (metric.measure == Measure::kMap) return static_cast<double>(std::ranges::count(gains, 1));
  if (metric.measure != Measure::kNdcg) return 1;
  std::vector<std::uint16_t> ideal(std::min<std::size_t>(gains.size(), metric.depth));
  std::ranges::partial_sort_copy(gains, ideal, std::greater());
  double ideal_dcg = 0;
  for (int rank = 0; rank < std::ssize(ideal); ++rank) ideal_dcg += ideal[rank] * discount(rank);
  return ideal_dcg;
}

// As a pivot, this document at most doubles the stored values of the rows that it is subtracted from.
int sparsest_document(const Dataset& data, std::span<const Document> documents) {
  const auto stored_values = [&](const Document& document) {
    return sparse_features_of(data, document).size();
  };
  return static_cast<int>(std::ranges::min_element(documents, {}, stored_values) - documents.begin());
}

}  // namespace

ScoringData::ScoringData(const Dataset& data, const Basis& basis, const Metric& metric, EmptyQueries empty,
                         LabelRange predictable, int threads)
    : data_(data), basis_(basis) {
  if (!metric.ranks()) {
    prepare_accuracy(predictable);
    if (data.is_sparse()) store_sparse_accuracy_rows();
    return;
  }
  set_ranking_spec(metric);
  make_query_blocks(metric, empty);
  if (data.is_sparse()) {
    store_sparse_ranking_rows();
    return;
  }
  parallel_for(threads, std::ssize(query_blocks_),
               [&](std::int64_t block, int) { choose_pivot_and_scale(query_blocks_[block]); });
}

void ScoringData::add_block(int begin, int size) {
  const int first_chunk =
      query_blocks_.empty() ? 0 : query_blocks_.back().first_chunk + query_blocks_.back().chunks();
  query_blocks_.push_back({.begin = begin, .size = size, .first_chunk = first_chunk});
}

void ScoringData::prepare_accuracy(LabelRange predictable) {
  spec_.algorithm = MetricAlgorithm::kAccuracy;
  spec_.min_label = std::round(predictable.lowest);
  spec_.max_label = std::round(predictable.highest);
  for (int begin = 0; begin < data_.size(); begin += kAccuracyBlockRows) {
    add_block(begin, std::min(kAccuracyBlockRows, data_.size() - begin));
  }
  unit_ = -1.0 / data_.size();
}

void ScoringData::set_ranking_spec(const Metric& metric) {
  const int longest = std::ranges::max(data_.queries, {}, &Query::size).size();
  const int depth = metric.depth > 0 ? std::min(metric.depth, longest) : longest;
  for (int rank = 0; rank < depth; ++rank) {
    discounts_.push_back(static_cast<float>(kernel_discount(metric.measure, rank)));
  }
  spec_.algorithm = algorithm_for(depth);
  spec_.depth = depth;
  spec_.discounts = discounts_.data();
  std::copy_n(discounts_.begin(), std::min(depth, kLargeTopK), spec_.top_discounts);
  spec_.cascade = metric.measure == Measure::kErr || metric.measure == Measure::kMrr ? 1 : 0;
  spec_.cumulative = metric.measure == Measure::kMap ? 1 : 0;
}

void ScoringData::make_query_blocks(const Metric& metric, EmptyQueries empty) {
  const float max_label = label_range(data_).highest;
  const auto gain_of = [&](float label) { return kernel_gain(metric.measure, label, max_label); };
  quantised_gains_.resize(data_.size());
  std::vector<float> labels;
  int counted_queries = 0;
  for (const Query& query : data_.queries) {
    labels.clear();
    for (const Document& document : documents_of(data_, query)) labels.push_back(document.label);
    const std::optional<double> value_in_file_order = query_metric(metric, labels, empty, max_label);
    if (!value_in_file_order) continue;
    ++counted_queries;
    const auto [worst, best] = std::ranges::minmax(labels);
    if (gain_of(worst) == gain_of(best)) {
      constant_cost_ -= std::llround(*value_in_file_order * kFixedPointOne);
    } else {
      add_block(query.begin, query.size());
      quantise_gains(metric, max_label, query_blocks_.back());
    }
  }
  unit_ = -1 / (kFixedPointOne * std::max(counted_queries, 1));
}

// The gains of integer labels up to 9 are small multiples of label 1's, and so exact. Other gains are rounded
// to a 511th of the query's highest.
void ScoringData::quantise_gains(const Metric& metric, float max_label, QueryBlock& block) {
  const auto documents = std::span(data_.documents).subspan(block.begin, block.size);
  const auto gain_of = [&](float label) { return kernel_gain(metric.measure, label, max_label); };
  const auto is_multiple = [&](const Document& document) {
    return std::fmod(gain_of(document.label), gain_of(1)) == 0;
  };
  const double max_gain = gain_of(std::ranges::max(documents, {}, &Document::label).label);
  const bool exact =
      max_gain <= gain_of(1) * kMaxQuantisedGain && std::ranges::all_of(documents, is_multiple);
  const double quantum = exact ? gain_of(1) : max_gain / kMaxQuantisedGain;

  const auto gains = std::span(quantised_gains_).subspan(block.begin, block.size);
  std::ranges::transform(documents, gains.begin(), [&](const Document& document) {
    return static_cast<std::uint16_t>(std::lround(gain_of(document.label) / quantum));
  });
  // In NDCG the quantum cancels against the ideal DCG's.
  block.gain_scale = metric.measure == Measure::kNdcg ? 1 : static_cast<float>(quantum);
  block.normaliser = static_cast<float>(kFixedPointOne / metric_divisor(metric, gains));
}

// The pivot is the document nearest to the query's mean. Unlike the mean it needs no storage, and features
// that are constant in the query cancel exactly.
void ScoringData::choose_pivot_and_scale(QueryBlock& block) const {
  Eigen::VectorXf row(basis_.stride());
  const auto row_of = [&](int document) -> const Eigen::VectorXf& {
    basis_.expand(data_, data_.documents[block.begin + document], row.data());
    return row;
  };
  Eigen::VectorXf mean = Eigen::VectorXf::Zero(row.size());
  for (int document = 0; document < block.size; ++document) mean += row_of(document);
  mean /= static_cast<float>(block.size);

  float nearest = std::numeric_limits<float>::infinity();
  for (int document = 0; document < block.size; ++document) {
    const float distance = (row_of(document) - mean).squaredNorm();
    if (distance < nearest) block.pivot = document;
    nearest = std::min(nearest, distance);
  }

  Eigen::VectorXf pivot(row.size());
  basis_.expand(data_, data_.documents[block.begin + block.pivot], pivot.data());
  double radius = kMinRadius;
  for (int document = 0; document < block.size; ++document) {
    radius = std::max<double>(radius, (row_of(document) - pivot).norm());
  }
  block.row_scale = static_cast<float>(kMaxRowNorm / radius);
}

void ScoringData::store_sparse_ranking_rows() {
  for (QueryBlock& block : query_blocks_) {
    const auto documents = std::span(data_.documents).subspan(block.begin, block.size);
    block.pivot = sparsest_document(data_, documents);
    const SparseRow pivot = sparse_features_of(data_, documents[block.pivot]);
    const std::size_t first_row = std::size_t(block.first_chunk) * kChunkRows;
    double radius = kMinRadius;
    for (int row = 0; row < block.chunks() * kChunkRows; ++row) {
      if (row < block.size)
        basis_.expand_difference(sparse_features_of(data_, documents[row]), pivot, sparse_rows_);
      sparse_rows_.end_row();
      double squares = 0;
      for (const double value : sparse_rows_[first_row + row].values) squares += value * value;
      radius = std::max(radius, std::sqrt(squares));
    }
    block.row_scale = static_cast<float>(kMaxRowNorm / radius);
    for (float& value : std::span(sparse_rows_.values).subspan(sparse_rows_.offsets[first_row])) {
      value *= block.row_scale;
    }
  }
}

// Standardised rows are dense, but differ from one another in few columns. The bias stays in the sparse part.
void ScoringData::store_sparse_accuracy_rows() {
  const Document& origin = data_.documents[sparsest_document(data_, data_.documents)];
  sparse_offset_.resize(basis_.stride());
  basis_.expand(data_, origin, sparse_offset_.data());
  sparse_offset_[basis_.bias_column()] = 0;
  for (const Document& document : data_.documents) {
    basis_.expand_difference(sparse_features_of(data_, document), sparse_features_of(data_, origin),
                             sparse_rows_);
    sparse_rows_.add(basis_.bias_column(), 1);
    sparse_rows_.end_row();
  }
  static_assert(kAccuracyBlockRows % kChunkRows == 0, "only the last block has padding");
  for (int row = data_.size(); row % kChunkRows != 0; ++row) sparse_rows_.end_row();
}

RowChunk ScoringData::chunk(const QueryBlock& block, int index) const {
  RowChunk chunk{.gain_scale = block.gain_scale,
                 .normaliser = block.normaliser,
                 .ends_query = index + 1 == block.chunks()};
  for (int i = 0; i < kChunkRows; ++i) {
    const int document = block.begin + index * kChunkRows + i;
    const bool is_padding = document >= block.begin + block.size;
    if (ranks()) {
      chunk.tags[i] = is_padding ? kPaddingTag : gain_tag(quantised_gains_[document]);
    } else {
      const float label = is_padding ? kPaddingLabel : data_.documents[document].label;
      chunk.tags[i] = std::bit_cast<std::uint32_t>(label);
    }
  }
  return chunk;
}

void ScoringData::write_rows(const QueryBlock& block, int first, int count, float* rows) const {
  Eigen::Map<Eigen::MatrixXf> output(rows, basis_.stride(), count);  // column-major: a row in each column
  const int documents = std::clamp(block.size - first, 0, count);
  output.rightCols(count - documents).setZero();
  if (documents == 0) return;
  Eigen::VectorXf pivot(basis_.stride());
  if (ranks()) basis_.expand(data_, data_.documents[block.begin + block.pivot], pivot.data());
  for (int row = 0; row < documents; ++row) {
    basis_.expand(data_, data_.documents[block.begin + first + row], output.col(row).data());
    if (ranks()) output.col(row) = (output.col(row) - pivot) * block.row_scale;
  }
}

float ScoringData::regression_target(const QueryBlock& block, int document) const {
  if (!ranks()) return data_.documents[block.begin + document].label;
  const double document_gain = quantised_gain(block, document) * double{block.gain_scale};
  return static_cast<float>(document_gain * block.normaliser / kFixedPointOne);
}

}  // namespace Atoll::rank
