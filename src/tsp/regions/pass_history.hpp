// The passes that a run has made. With the tour, they are all that the planner must know after a resume.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "tsp/regions/pass.hpp"

namespace Atoll::tsp {

struct PassHistory {
  Schedule passes;
  std::vector<double> gains;  // for each pass, as a fraction of the length
  // The largest that has converged on the whole tour, in a pass or before the first.
  std::int32_t converged_population = 0;

  void record(const Pass& pass, double gain) {
    passes.push_back(pass);
    gains.push_back(gain);
    if (pass.is_evolution() && pass.is_whole() && pass.done.empty())
      converged_population = std::max(converged_population, pass.effort);
  }

  int evolutions() const { return static_cast<int>(std::ranges::count_if(passes, &Pass::is_evolution)); }
  bool ends_with_evolution() const {
    return passes.empty() ? converged_population > 0 : passes.back().is_evolution();
  }

  // Whether the passes have got beyond descents and coarse problems.
  bool has_kicks_or_evolution() const {
    const auto is_beyond = [](const Pass& pass) { return pass.coarseness == 1 && pass.effort > 0; };
    return std::ranges::any_of(passes, is_beyond);
  }

  // Of the passes that were completed.
  int largest_population() const {
    int largest = converged_population;
    for (const Pass& pass : passes) {
      if (pass.is_evolution() && pass.done.empty()) largest = std::max(largest, pass.effort);
    }
    return largest;
  }
};

}  // namespace Atoll::tsp
