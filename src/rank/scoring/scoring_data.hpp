// A data set prepared for the scoring kernels: the queries whose order affects the metric, their quantised
// gains, and the metric's parameters.
//
// Shifting or scaling all of a query's rows does not change its ranking, so each query is centred and scaled
// to the range that the kernels resolve best. Dense rows are generated from the basis on demand and never
// stored.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/common/portable.hpp"
#include "kernels/rank/metric_spec.hpp"
#include "rank/metrics.hpp"
#include "rank/scoring/basis.hpp"

namespace Atoll::rank {

// Consecutive documents that are scored together: one query, or for accuracy any run of documents.
struct QueryBlock {
  int begin = 0;  // in Dataset::documents
  int size = 0;
  int pivot = 0;         // the document, counted from `begin`, whose row is subtracted from every row
  float row_scale = 1;   // multiplies those differences
  float gain_scale = 0;  // as in RowChunk
  float normaliser = 0;  // as in RowChunk
  int first_chunk = 0;   // the chunks in all earlier blocks

  int chunks() const { return divide_up(size, kChunkRows); }
};

class ScoringData {
 public:
  // The data and the basis must outlive it. For accuracy, predictions are clamped to `predictable`.
  ScoringData(const Dataset& data, const Basis& basis, const Metric& metric, EmptyQueries empty,
              LabelRange predictable, int threads);
  ScoringData(const ScoringData&) = delete;
  ScoringData& operator=(const ScoringData&) = delete;

  const Dataset& data() const { return data_; }
  const Basis& basis() const { return basis_; }
  // False for accuracy.
  bool ranks() const { return spec_.algorithm != MetricAlgorithm::kAccuracy; }
  const MetricSpec& spec() const { return spec_; }
  const std::vector<QueryBlock>& query_blocks() const { return query_blocks_; }

  // The cost of the queries that score the same in any order, which have no block. A genome's cost is this
  // minus the kernels' sums.
  Cost constant_cost() const { return constant_cost_; }
  // metric = cost * unit(). It is negative, since evolution minimises cost.
  double unit() const { return unit_; }

  // Past the block's end, these two give padding.
  RowChunk chunk(const QueryBlock& block, int index) const;
  void write_rows(const QueryBlock& block, int first, int count, float* rows) const;

  // Only for sparse data: the rows of write_rows(), padding included, from row kChunkRows * block.first_chunk
  // on. For accuracy they are given less sparse_offset(), which is empty for a ranking metric.
  const SparseMatrix& sparse_rows() const { return sparse_rows_; }
  const std::vector<float>& sparse_offset() const { return sparse_offset_; }

  // Only for a ranking metric.
  std::uint32_t quantised_gain(const QueryBlock& block, int document) const {
    return quantised_gains_[block.begin + document];
  }
  // What the document would add to its query's metric in first place, from 0 to 1; for accuracy, its label.
  float regression_target(const QueryBlock& block, int document) const;

 private:
  void prepare_accuracy(LabelRange predictable);
  void set_ranking_spec(const Metric& metric);
  void make_query_blocks(const Metric& metric, EmptyQueries empty);
  void quantise_gains(const Metric& metric, float max_label, QueryBlock& block);
  void choose_pivot_and_scale(QueryBlock& block) const;
  void add_block(int begin, int size);
  void store_sparse_ranking_rows();
  void store_sparse_accuracy_rows();

  const Dataset& data_;
  const Basis& basis_;
  std::vector<QueryBlock> query_blocks_;
  std::vector<std::uint16_t> quantised_gains_;  // by document
  std::vector<float> discounts_;
  SparseMatrix sparse_rows_;
  std::vector<float> sparse_offset_;
  MetricSpec spec_;
  Cost constant_cost_ = 0;
  double unit_ = 0;
};

}  // namespace Atoll::rank
