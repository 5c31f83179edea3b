// Where a run stands: the same on every rank, and all of it kept in checkpoints.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "kernels/common/portable.hpp"

namespace Atoll {

// One generation, in the user's units.
struct HistoryRow {
  std::int64_t generation = 0;
  double seconds = 0;
  double best = 0;
  double mean = 0;
  double diversity = 0;
};

struct Progress {
  HistoryRow now;
  std::int64_t evaluations = 0;
  Cost record = std::numeric_limits<Cost>::max();  // the least cost yet
  std::int64_t record_generation = 0;
  std::vector<HistoryRow> history;
};

// History holds every generation up to 100,000, every tenth up to a million, and so on.
inline bool belongs_in_history(std::int64_t generation) {
  for (; generation > 100'000; generation /= 10) {
    if (generation % 10 != 0) return false;
  }
  return true;
}

}  // namespace Atoll
