#include "rank/scoring/scoring_data.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>

#include "cluster/threads.hpp"

namespace Atoll::rank {
namespace {

// Keeps the scale finite in a query whose rows are all equal.
constexpr double kMinRadius = 1e-12;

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
    : MetricData(data, metric, empty, predictable, ConstantQueries::kDrop), basis_(basis) {
  if (data.is_sparse()) {
    ranks() ? store_sparse_ranking_rows() : store_sparse_accuracy_rows();
  } else if (ranks()) {
    parallel_for(threads, std::ssize(query_blocks()),
                 [&](std::int64_t block, int) { choose_pivot_and_scale(mutable_query_blocks()[block]); });
  }
}

// The pivot is the document nearest to the query's mean. Unlike the mean it needs no storage, and features
// that are constant in the query cancel exactly.
void ScoringData::choose_pivot_and_scale(QueryBlock& block) const {
  Eigen::VectorXf row(basis_.stride());
  const auto row_of = [&](int document) -> const Eigen::VectorXf& {
    basis_.expand(data(), data().documents[block.begin + document], row.data());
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
  basis_.expand(data(), data().documents[block.begin + block.pivot], pivot.data());
  double radius = kMinRadius;
  for (int document = 0; document < block.size; ++document) {
    radius = std::max<double>(radius, (row_of(document) - pivot).norm());
  }
  block.row_scale = static_cast<float>(kMaxRowNorm / radius);
}

void ScoringData::store_sparse_ranking_rows() {
  for (QueryBlock& block : mutable_query_blocks()) {
    const auto documents = std::span(data().documents).subspan(block.begin, block.size);
    block.pivot = sparsest_document(data(), documents);
    const SparseRow pivot = sparse_features_of(data(), documents[block.pivot]);
    const std::size_t first_row = std::size_t(block.first_chunk) * kChunkRows;
    double radius = kMinRadius;
    for (int row = 0; row < block.chunks() * kChunkRows; ++row) {
      if (row < block.size)
        basis_.expand_difference(sparse_features_of(data(), documents[row]), pivot, sparse_rows_);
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
  const Document& origin = data().documents[sparsest_document(data(), data().documents)];
  sparse_offset_.resize(basis_.stride());
  basis_.expand(data(), origin, sparse_offset_.data());
  sparse_offset_[basis_.bias_column()] = 0;
  for (const Document& document : data().documents) {
    basis_.expand_difference(sparse_features_of(data(), document), sparse_features_of(data(), origin),
                             sparse_rows_);
    sparse_rows_.add(basis_.bias_column(), 1);
    sparse_rows_.end_row();
  }
  for (int row = data().size(); row % kChunkRows != 0; ++row) sparse_rows_.end_row();
}

void ScoringData::write_rows(const QueryBlock& block, int first, int count, float* rows) const {
  Eigen::Map<Eigen::MatrixXf> output(rows, basis_.stride(), count);  // column-major: a row in each column
  const int documents = std::clamp(block.size - first, 0, count);
  output.rightCols(count - documents).setZero();
  if (documents == 0) return;
  Eigen::VectorXf pivot(basis_.stride());
  if (ranks()) basis_.expand(data(), data().documents[block.begin + block.pivot], pivot.data());
  for (int row = 0; row < documents; ++row) {
    basis_.expand(data(), data().documents[block.begin + first + row], output.col(row).data());
    if (ranks()) output.col(row) = (output.col(row) - pivot) * block.row_scale;
  }
}

}  // namespace Atoll::rank
