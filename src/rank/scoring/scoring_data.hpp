// A data set prepared for the kernels that score weights.
//
// Shifting or scaling all of a query's rows does not change its ranking, so each query is centred and scaled
// to the range that the kernels resolve best. Dense rows are generated from the basis on demand and never
// stored.
#pragma once

#include <vector>

#include "rank/scoring/basis.hpp"
#include "rank/scoring/metric_data.hpp"

namespace Atoll::rank {

class ScoringData : public MetricData {
 public:
  // The data and the basis must outlive it. For accuracy, predictions are clamped to `predictable`.
  ScoringData(const Dataset& data, const Basis& basis, const Metric& metric, EmptyQueries empty,
              LabelRange predictable, int threads);

  const Basis& basis() const { return basis_; }

  // Past the block's end, this gives padding.
  void write_rows(const QueryBlock& block, int first, int count, float* rows) const;

  // Only for sparse data: the rows of write_rows(), padding included, from row kChunkRows * block.first_chunk
  // on. For accuracy they are given less sparse_offset(), which is empty for a ranking metric.
  const SparseMatrix& sparse_rows() const { return sparse_rows_; }
  const std::vector<float>& sparse_offset() const { return sparse_offset_; }

 private:
  void choose_pivot_and_scale(QueryBlock& block) const;
  void store_sparse_ranking_rows();
  void store_sparse_accuracy_rows();

  const Basis& basis_;
  SparseMatrix sparse_rows_;
  std::vector<float> sparse_offset_;
};

}  // namespace Atoll::rank
