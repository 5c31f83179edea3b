#include "rank/sparse_matrix.hpp"

#include <numeric>

namespace Atoll::rank {

// A counting sort of the entries by feature.
SparseMatrix transpose_features(const Dataset& data) {
  SparseMatrix transposed;
  transposed.offsets.assign(data.width + 1, 0);
  for (const Document& document : data.documents) {
    for (const int id : sparse_features_of(data, document).indices) ++transposed.offsets[id + 1];
  }
  std::partial_sum(transposed.offsets.begin(), transposed.offsets.end(), transposed.offsets.begin());
  transposed.indices.resize(transposed.offsets.back());
  transposed.values.resize(transposed.offsets.back());

  std::vector<std::size_t> next = transposed.offsets;
  for (int position = 0; position < data.size(); ++position) {
    const SparseRow features = sparse_features_of(data, data.documents[position]);
    for (int i = 0; i < features.size(); ++i) {
      const std::size_t entry = next[features.indices[i]]++;
      transposed.indices[entry] = position;
      transposed.values[entry] = features.values[i];
    }
  }
  return transposed;
}

}  // namespace Atoll::rank
