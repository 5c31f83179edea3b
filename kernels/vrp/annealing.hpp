// How a region is annealed, whatever its constraints.
#pragma once

#include <cstdint>

namespace Atoll::vrp {

inline constexpr int kMaxWidth = 32;

struct Annealing {
  int rounds;
  int width;                // the moves that a round tries side by side, up to kMaxWidth
  float temperature = 0;    // at first, in mean legs between the region's customers
  float cooling = 1;        // its factor from round to round
  bool keeps_best = false;  // rather than the last state
};

// One annealing of a region.
struct Trial {
  int region;
  std::uint32_t seed;
  Annealing annealing;
};

}  // namespace Atoll::vrp
