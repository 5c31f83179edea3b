// Builds a data set's feature storage, dense or sparse, from blocks of rows that threads parse separately.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include "rank/dataset.hpp"
#include "rank/sparse_matrix.hpp"

namespace Atoll::rank {

// A feature's value in one row.
struct FeatureValue {
  int id = 0;
  double value = 0;
};

// What rounding to a float takes from a large value.
struct Offset {
  int row;
  int id;
  double value;
};

inline double offset_of(double value) {
  return std::abs(value) < kLargeValue ? 0 : value - static_cast<float>(value);
}

// Gives `data` these, if there are any. Its width and rows must be set.
void store_offsets(std::span<const Offset> offsets, Dataset& data);

// The size of a feature matrix, which alone decides how it is stored.
struct FeatureCounts {
  std::size_t rows = 0;
  int width = 1;
  std::size_t entries = 0;  // the values that the input lists, zeros included

  bool is_sparse() const;
  // The memory that the features take, in training too.
  std::size_t bytes() const;
};

// The features of consecutive rows.
class FeatureBlock {
 public:
  FeatureBlock() = default;
  // Row r has the entries from row_ends[r - 1] to row_ends[r], in any order and each id once. Ids from
  // `width` on are dropped.
  FeatureBlock(std::span<const FeatureValue> entries, std::span<const std::size_t> row_ends, int width);

  const FeatureCounts& counts() const { return counts_; }
  const std::vector<Offset>& offsets() const { return offsets_; }

  // These leave the block empty. `width` is at least the block's own.
  std::vector<float> take_dense(int width);
  void move_into(SparseMatrix& matrix);

 private:
  FeatureCounts counts_;
  std::vector<float> dense_;  // empty if the rows are in `sparse_`
  SparseMatrix sparse_;
  std::vector<Offset> offsets_;
};

// Gives `data` its features. Its width must be set, and its documents must be the blocks' rows, in order.
void store_features(std::vector<FeatureBlock> blocks, Dataset& data);

// FeatureCounts::bytes() of the documents in `data`.
std::size_t feature_bytes(const Dataset& data);

}  // namespace Atoll::rank
