// Model selection and early stopping, by costs on data that the search does not fit.
#pragma once

#include <cstdint>

#include "kernels/common/portable.hpp"

namespace Atoll {

struct EarlyStopping {
  std::int64_t patience = 0;  // generations without progress after which an island has converged; 0 for never
  Cost min_improvement = 1;   // the fall in validation cost that counts as progress
};

// One island's validation costs so far. Checkpoints store it as it lies in memory.
struct ValidationRecord {
  Cost best_cost = 0;
  Cost cost_at_progress = 0;             // best_cost when it last fell by min_improvement
  std::int64_t stalled_generations = 0;  // since then

  static ValidationRecord starting_at(Cost cost) { return {cost, cost, 0}; }

  // Returns whether the cost is as low as any before.
  bool add(Cost cost, const EarlyStopping& rule) {
    if (cost > best_cost) return false;
    best_cost = cost;
    if (cost_at_progress - cost >= rule.min_improvement) *this = starting_at(cost);
    return true;
  }

  bool has_converged(const EarlyStopping& rule) const {
    return rule.patience > 0 && stalled_generations >= rule.patience;
  }

  // Whether a record from a checkpoint is small enough that differences cannot overflow.
  bool is_in_range() const {
    constexpr std::int64_t kLimit = std::int64_t{1} << 60;
    const auto fits = [](std::int64_t count) { return -kLimit < count && count < kLimit; };
    return fits(best_cost) && fits(cost_at_progress) && fits(stalled_generations);
  }
};

}  // namespace Atoll
