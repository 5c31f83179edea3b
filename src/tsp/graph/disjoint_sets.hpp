// Union-find with path halving.
#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace Atoll::tsp {

class DisjointSets {
 public:
  explicit DisjointSets(int items) : parent_(items) { std::iota(parent_.begin(), parent_.end(), 0); }

  // The least item of the set.
  int find(int item) {
    while (parent_[item] != item) item = parent_[item] = parent_[parent_[item]];
    return item;
  }

  // Returns false if the two were in one set already.
  bool unite(int one, int other) {
    one = find(one);
    other = find(other);
    parent_[std::max(one, other)] = std::min(one, other);
    return one != other;
  }

 private:
  std::vector<int> parent_;
};

}  // namespace Atoll::tsp
