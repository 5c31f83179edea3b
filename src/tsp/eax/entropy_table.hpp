// The table behind Population::entropy.
#pragma once

#include <cmath>
#include <vector>

#include "kernels/common/portable.hpp"

namespace Atoll::tsp {

// For each frequency f, a value proportional to -(f / size) log(f / size).
inline std::vector<Cost> entropy_table(int size) {
  // Entropies are in fixed point, so that their sums do not depend on the order. It is coarse enough that
  // maths libraries agree on the table.
  constexpr double kScale = 0x1p20;
  std::vector<Cost> table(size + 1);
  for (int frequency = 1; frequency < size; ++frequency)
    table[frequency] = std::llround(kScale * frequency * std::log(1.0 * size / frequency));
  return table;
}

}  // namespace Atoll::tsp
