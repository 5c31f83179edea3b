// A pass over the tour, and its text in tsp.passes, which docs/reference/regions.md gives.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace Atoll::tsp {

enum class PassSolver {
  kGreedy,  // for the first tour only, and so without a text
  kLinKernighan,
  kPenalisedLinKernighan,  // on the whole tour only
  kEax,
};

struct Pass {
  static constexpr int kWholeTour = 0;
  static constexpr int kMaxEffort = 1 << 30;
  static constexpr int kCitiesPerEffort = 1000;

  PassSolver solver = PassSolver::kLinKernighan;
  int cities = kWholeTour;  // in a region, on average
  // EAX's population, or Lin-Kernighan's kicks for kCitiesPerEffort cities. With no kicks, it descends from
  // every city.
  int effort = 0;
  int coarseness = 1;  // only the longest of every so many edges may change
  // Empty unless the pass was cut short. For regions, the lengths of the runs that were solved and were not,
  // in turn. For the whole tour, one number: the steps that were taken.
  std::vector<int> done = {};

  bool is_whole() const { return cities == kWholeTour; }
  // EAX on all edges, rather than on a coarse problem.
  bool is_evolution() const { return solver == PassSolver::kEax && coarseness == 1; }
  bool operator==(const Pass&) const = default;
};

using Schedule = std::vector<Pass>;

// Throws InputError, with a message that names the faulty pass.
Schedule parse_schedule(std::string_view text);
std::string to_string(const Schedule& schedule);

}  // namespace Atoll::tsp
