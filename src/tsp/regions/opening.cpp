#include "tsp/regions/opening.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace Atoll::tsp {
namespace {

struct Level {
  int coarseness;
  int cities;  // coarse levels have few regions, which are therefore small
  int kicks;
  bool is_essential;  // the others gain little that EAX would not
};
constexpr std::array<Level, 4> kLevels{{{256, 2000, 600, true},
                                        {64, 4000, 300, false},
                                        {16, kRegionCities, 120, true},
                                        {4, kRegionCities, 30, false}}};
constexpr int kMinFreeEdges = 16;

// A tour is clustered if one edge in this many makes up half of it. Its long edges, times each factor, then
// get a pass of EAX.
constexpr int kEdgesPerLongEdge = 50;
constexpr std::array kClusterFactors{2, 3, 5};
constexpr int kClusterPopulation = 64;

// A population that converged before the first pass has left needless long edges, unless it was this large.
constexpr int kMinPopulationToSkip = 64;

// A level that would leave no time for the descent from all cities is skipped.
Pass next_level(int finest_so_far, const PassCosts& costs, double seconds_left) {
  Pass descent{PassSolver::kLinKernighan, costs.is_matrix() ? Pass::kWholeTour : kRegionCities};
  if (costs.is_matrix()) return descent;
  const bool will_evolve = std::isinf(seconds_left) || costs.evolves_on_gpu();
  for (const Level& level : kLevels) {
    if (level.coarseness >= finest_so_far || costs.cities() / level.coarseness < kMinFreeEdges) continue;
    if (will_evolve && !level.is_essential) continue;
    Pass pass{PassSolver::kLinKernighan, level.cities, level.kicks, level.coarseness};
    if (costs.seconds_for(pass) + costs.seconds_for(descent) <= seconds_left) return pass;
  }
  return descent;
}

}  // namespace

std::optional<Pass> opening_pass(const PassHistory& history, const PassCosts& costs, int long_edges,
                                 double seconds_left) {
  if (history.has_kicks_or_evolution() || history.converged_population >= kMinPopulationToSkip)
    return std::nullopt;
  int finest = std::numeric_limits<int>::max();
  for (const Pass& pass : history.passes) finest = std::min(finest, pass.coarseness);
  if (finest > 1) return next_level(finest, costs, seconds_left);

  const bool is_clustered = !costs.is_matrix() && long_edges <= costs.cities() / kEdgesPerLongEdge;
  const auto made = std::ranges::count(history.passes, PassSolver::kEax, &Pass::solver);
  if (!is_clustered || made >= std::ssize(kClusterFactors)) return std::nullopt;
  const int free_edges = std::max(kClusterFactors[made] * long_edges, kMinFreeEdges);
  return Pass{PassSolver::kEax, kRegionCities, kClusterPopulation, std::max(2, costs.cities() / free_edges)};
}

}  // namespace Atoll::tsp
