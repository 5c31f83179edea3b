// Choosing individuals by their costs. Ties always go to the lower index.
#pragma once

#include <span>
#include <vector>

#include "engine/options.hpp"
#include "kernels/common/random.hpp"

namespace Atoll {

// The indices of the `count` lowest costs, best first, and of the highest, worst first.
std::vector<int> fittest(std::span<const Cost> costs, int count);
std::vector<int> least_fit(std::span<const Cost> costs, int count);

double mean_of(std::span<const Cost> costs);

// Picks parents from one generation of one island. The costs must outlive it.
class Selector {
 public:
  Selector() = default;
  Selector(std::span<const Cost> costs, Selection method, int tournament_size);
  int pick(Random& random) const;

 private:
  std::span<const Cost> costs_;
  int tournament_size_ = 1;
  std::vector<double> wheel_;  // running total of the weights; empty for tournaments
};

}  // namespace Atoll
