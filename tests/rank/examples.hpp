// Data sets for the ranking tests.
#pragma once

#include <functional>
#include <vector>

#include "kernels/common/random.hpp"
#include "rank/dataset.hpp"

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

}  // namespace Atoll::rank
