// A matrix in compressed sparse row (CSR) form.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "rank/dataset.hpp"

namespace Atoll::rank {

// The stored entries of one row, by ascending index.
struct SparseRow {
  std::span<const int> indices;
  std::span<const float> values;

  int size() const { return static_cast<int>(indices.size()); }
};

// Entries that are not stored are 0.
struct SparseMatrix {
  std::vector<std::size_t> offsets{0};  // of each row's first entry, and of the end
  std::vector<int> indices;
  std::vector<float> values;

  // These two build the matrix row by row, each by ascending index.
  void add(int index, float value) {
    indices.push_back(index);
    values.push_back(value);
  }
  void end_row() { offsets.push_back(indices.size()); }

  SparseRow operator[](std::size_t row) const {
    const std::size_t size = offsets[row + 1] - offsets[row];
    return {std::span(indices).subspan(offsets[row], size), std::span(values).subspan(offsets[row], size)};
  }
};

// These need data that is_sparse().
inline SparseRow sparse_features_of(const Dataset& data, const Document& document) {
  return (*data.sparse_features)[document.row];
}

// Row `id` holds that feature's values, indexed by position in data.documents.
SparseMatrix transpose_features(const Dataset& data);

}  // namespace Atoll::rank
