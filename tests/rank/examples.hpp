// Data sets for the ranking tests.
#pragma once

#include <functional>
#include <vector>

#include "kernels/common/random.hpp"
#include "rank/dataset.hpp"
#include "rank/sparse_matrix.hpp"

namespace Atoll::rank {

using Draw = std::function<float(Random&)>;

inline Draw integer_below(int bound) {
  return [bound](Random& random) { return static_cast<float>(random.below(bound)); };
}

// Queries of the given sizes, with independent features and labels.
inline Dataset random_dataset(const std::vector<int>& sizes, int features, const Draw& feature,
                              const Draw& label) {
  Random random({7}, 0, Purpose::kData);
  const auto storage = std::make_shared<std::vector<std::vector<float>>>();
  Dataset data;
  data.width = features + 1;
  for (const int size : sizes) {
    std::vector<float>& rows = storage->emplace_back(std::size_t(size) * data.width);
    data.queries.push_back({std::to_string(data.queries.size()), data.size(), data.size() + size});
    for (std::size_t at = 0; at < rows.size(); at += data.width) {
      for (int id = 1; id <= features; ++id) rows[at + id] = feature(random);
      data.documents.push_back({&rows[at], label(random), data.size()});
    }
  }
  data.rows = data.size();
  data.storage = storage;
  return data;
}

// Mostly 0, and otherwise of either sign.
inline float rarely_nonzero(Random& random) {
  return random.chance(0.1) ? static_cast<float>(random.below(9) - 3) : 0;
}

// The same data in sparse storage. Its documents must be in the order of their rows.
inline Dataset as_sparse(Dataset data) {
  const auto features = std::make_shared<SparseMatrix>();
  for (Document& document : data.documents) {
    for (int id = 0; id < data.width; ++id) {
      if (document.features[id] != 0) features->add(id, document.features[id]);
    }
    features->end_row();
    document.features = nullptr;
  }
  data.storage = nullptr;
  data.sparse_features = features;
  return data;
}

}  // namespace Atoll::rank
