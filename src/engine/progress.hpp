// Where a run stands: the same on every rank, and all of it kept in checkpoints.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/common/portable.hpp"
#include "support/observer.hpp"

namespace Atoll {

struct Progress {
  GenerationSummary latest;
  std::int64_t evaluations = 0;
  Cost best_cost = std::numeric_limits<Cost>::max();  // over all generations
  std::int64_t best_generation = 0;                   // the first to reach it
  std::vector<GenerationSummary> history;
};

// History holds every generation up to 100,000, every tenth up to a million, and so on.
inline bool belongs_in_history(std::int64_t generation) {
  constexpr std::int64_t kLastUnthinned = 100'000;
  for (; generation > kLastUnthinned; generation /= 10) {
    if (generation % 10 != 0) return false;
  }
  return true;
}

}  // namespace Atoll
