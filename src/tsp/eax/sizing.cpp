#include "tsp/eax/sizing.hpp"

#include <algorithm>

#include "kernels/tsp/eax/replica.hpp"

namespace Atoll::tsp {

EaxSize automatic_size(int cities, const Placement& /*placement*/, std::optional<double> /*seconds*/) {
  return {std::clamp(cities, 100, 300), 30, 1};
}

double bytes_per_worker(int cities, int population, int /*islands*/, const Placement& /*placement*/) {
  return 1.0 * cities * population * (kBytesPerMember + kBytesPerOwnedMember);
}

int useful_gpus(int population) { return divide_up(population, 132); }

}  // namespace Atoll::tsp
