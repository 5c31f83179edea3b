#include "tsp/regions/planner.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>
#include <utility>

#include "tsp/regions/opening.hpp"

namespace Atoll::tsp {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Regions for Lin-Kernighan shrink to this size to give every thread one.
constexpr int kMinSearchedCities = 1000;
// Fewer kicks do not pay for finding a region's candidates.
constexpr int kMinKicks = 30;

// Penalties need the whole tour, whose reversals are slow if it is larger.
constexpr int kMaxPenalisedCities = 12'000;
// Twice what a large, regular lattice was seen to need. On one core they add at most a tenth to EAX.
constexpr int kLatticeKicks = 600;
// One thread makes them, and so many in all take no longer than EAX does on a GPU.
constexpr int kMaxLatticeKicksInAll = 1500;
// On a matrix, this many plain kicks gain about as much.
constexpr int kKicksPerPenalisedKick = 5;

// The kicks that precede a long wait for EAX, without a budget, and the share of the time for a short pass.
constexpr int kEarlyKicks = 300;
constexpr double kShortShare = 0.1;

// The whole tour is quick if it takes no more than these, with a budget and without. It may take only a share
// of the budget, because the speed has not been measured.
constexpr double kQuickSeconds = 10;
constexpr double kQuickSecondsWithoutBudget = 60;
constexpr double kQuickShare = 0.25;

// Without a budget, a larger tour gets these populations. In regions, the last is repeated while it gains
// this fraction of the length.
constexpr int kMaxWholeCities = 30'000;
constexpr std::array kPopulations{32, 100, 300};
constexpr double kMinGain = 3e-5;

// Lin-Kernighan beats a smaller population in the same time.
constexpr int kMinPopulation = 24;
// One this small only serves to time EAX.
constexpr int kMinTrialPopulation = 12;
constexpr int kMaxPopulation = 1 << 15;
// Early passes of EAX each take this many times as long as the one before, and have this much more
// population.
constexpr double kTimeGrowth = 4;
constexpr double kPopulationGrowth = 1.5;
// A pass that is cut short loses the regions in progress, so plans leave some time spare.
constexpr double kPlannedShare = 0.85;
// More is left spare if EAX has not been timed: a population that is cut short is worse than Lin-Kernighan.
constexpr double kUntimedShare = 0.6;
// The limits on a region for EAX. The second is also the whole method's, whose first answer is a poor tour.
constexpr int kMinEvolvedCities = 2000;
constexpr int kMaxEvolvedCities = 120'000;
// The rest of the budget goes to a few equal passes. Each moves the borders, and the gap falls with about
// this power of their number.
constexpr int kMaxRepeats = 4;
constexpr double kRepeatExponent = 0.7;
// Lin-Kernighan still gains after EAX, and gets this last share of the budget.
constexpr double kFinalShare = 0.02;

// In percent, fitted to uniform points and chip layouts. Borders cost a share of what the population leaves,
// and something that no population mends.
double expected_gap(const Pass& pass) {
  const double of_population = 25 / std::pow(std::max(pass.effort, 1), 1.75);
  return pass.is_whole() ? of_population : of_population * (1 + 7000.0 / pass.cities) + 500.0 / pass.cities;
}

}  // namespace

Planner::Planner(const PassCosts& costs, const Goal& goal)
    : costs_(costs), goal_(goal), cities_(costs.cities()), is_matrix_(costs.is_matrix()) {}

Pass Planner::next_pass(const PassHistory& history, int long_edges, double seconds) const {
  const Clock clock{seconds, goal_.seconds.value_or(kUnlimited) - seconds};
  if (const std::optional<Pass> pass = opening_pass(history, costs_, long_edges, clock.left)) return *pass;
  return goal_.seconds ? pass_within_budget(history, clock) : pass_without_budget(history);
}

bool Planner::is_finished(const PassHistory& history) const {
  if (history.ends_with_evolution()) return false;  // local search comes last
  if (has_converged_at_full_size(history)) return true;
  if (goal_.seconds || history.passes.size() < 2) return false;
  const Pass& before = history.passes.end()[-2];
  if (!before.is_evolution()) return false;
  const int full = before.is_whole() && has_few_cities() ? full_population() : kPopulations.back();
  const int largest = goal_.population.value_or(std::min(full, costs_.affordable_effort(before, kUnlimited)));
  // Repeating a population on regions moves their borders, and so may gain again. On the whole tour it would
  // not.
  const bool is_worth_repeating = !before.is_whole() && history.gains.end()[-2] >= kMinGain;
  return before.effort >= largest && !is_worth_repeating;
}

bool Planner::is_whole_tour_quick() const {
  const double limit =
      goal_.seconds ? std::min(kQuickSeconds, kQuickShare * *goal_.seconds) : kQuickSecondsWithoutBudget;
  return cities_ <= kMaxEvolvedCities &&
         costs_.seconds_for({PassSolver::kEax, Pass::kWholeTour, full_population()}) <= limit;
}

bool Planner::is_slow_to_save(const Pass& pass) const {
  constexpr double kSecondsPerCity = 10e-9;  // of each individual
  constexpr double kMaxShare = 0.02;
  return kSecondsPerCity * cities_ * pass.effort > kMaxShare * goal_.seconds.value_or(kUnlimited);
}

Pass Planner::default_evolution(int population) const {
  return {PassSolver::kEax, is_matrix_ ? Pass::kWholeTour : kRegionCities, population};
}

std::optional<Pass> Planner::lattice_search() const {
  if (is_matrix_ || cities_ > kMaxPenalisedCities) return std::nullopt;
  return Pass{PassSolver::kPenalisedLinKernighan, Pass::kWholeTour,
              std::min(kLatticeKicks, kMaxLatticeKicksInAll * Pass::kCitiesPerEffort / cities_)};
}

Pass Planner::default_search(int kicks) const {
  return {PassSolver::kLinKernighan, is_matrix_ ? Pass::kWholeTour : kRegionCities, kicks};
}

bool Planner::wants_penalties(const PassHistory& history) const {
  const auto penalised =
      std::ranges::count(history.passes, PassSolver::kPenalisedLinKernighan, &Pass::solver);
  return (is_matrix_ || cities_ <= kMaxPenalisedCities) && 2 * penalised <= history.evolutions();
}

int Planner::full_population() const { return costs_.sizing().full_population(goal_.seconds.has_value()); }

bool Planner::has_converged_at_full_size(const PassHistory& history) const {
  return history.converged_population >= costs_.sizing().full_population(/*has_budget=*/false);
}

bool Planner::has_few_cities() const { return is_matrix_ || cities_ <= kMaxWholeCities; }

// By the model alone, so that the clock does not matter.
bool Planner::is_whole_tour_cheaper() const {
  constexpr int kPassesOverRegions = 2;  // they need at least that many
  const Sizing& sizing = costs_.sizing();
  const int population = kPopulations.back();
  const Pass whole{PassSolver::kEax, Pass::kWholeTour, population};
  return sizing.fits_in_memory(population) &&
         costs_.modelled_seconds(whole) <=
             kPassesOverRegions * costs_.modelled_seconds(default_evolution(population));
}

Pass Planner::pass_without_budget(const PassHistory& history) const {
  const int evolutions = history.evolutions();
  const bool restarts = history.converged_population > 0;
  if (history.ends_with_evolution() && (restarts || history.gains.back() < kMinGain)) {
    constexpr int kMaxDoublings = 8;
    const int kicks = kEarlyKicks << std::min(evolutions, kMaxDoublings);
    return wants_penalties(history) ? Pass{PassSolver::kPenalisedLinKernighan, Pass::kWholeTour, kicks}
                                    : default_search(kicks);
  }
  if (has_few_cities() && !history.has_kicks_or_evolution()) return default_search(kEarlyKicks);

  if (goal_.population) return default_evolution(*goal_.population);
  Pass pass = default_evolution(0);
  if (has_few_cities() || restarts) {
    pass = {PassSolver::kEax, Pass::kWholeTour,
            std::max(full_population(), 2 * history.converged_population)};
  } else if (evolutions == 1 && is_whole_tour_cheaper()) {
    pass = {PassSolver::kEax, Pass::kWholeTour, kPopulations.back()};
  } else if (evolutions < std::ssize(kPopulations)) {
    pass.effort = kPopulations[evolutions];
  } else {
    pass.effort = history.largest_population() * (history.ends_with_evolution() ? 1 : 2);
  }
  pass.effort =
      std::max(2, std::min({pass.effort, kMaxPopulation, costs_.affordable_effort(pass, kUnlimited)}));
  return pass;
}

Pass Planner::pass_within_budget(const PassHistory& history, Clock clock) const {
  const double planned = kPlannedShare * clock.left;
  // Lin-Kernighan crosses ties, on which EAX stalls.
  const bool has_stalled =
      history.ends_with_evolution() && (has_converged_at_full_size(history) || history.gains.empty() ||
                                        (history.gains.back() == 0 && history.passes.back().done.empty()));
  if (has_stalled) {
    const bool is_last = has_converged_at_full_size(history) && !goal_.outlasts_convergence;
    const double wanted =
        is_last ? kShortShare * clock.spent : std::max(clock.spent / 2, kShortShare * clock.left);
    const double seconds = std::min(wanted, planned);
    return wants_penalties(history) ? penalised_search(seconds) : local_search(seconds);
  }

  if (goal_.population) return default_evolution(*goal_.population);
  const std::optional<Pass> evolution = next_evolution(history, clock.left - kFinalShare * *goal_.seconds);
  if (!evolution)
    return local_search(clock.left < clock.spent / 2 ? planned : std::min(clock.spent, planned / 2));
  if (!history.has_kicks_or_evolution() && !costs_.evolves_on_gpu())
    return local_search(kShortShare * std::min(clock.left, kTimeGrowth * costs_.seconds_for(*evolution)));
  return *evolution;
}

std::optional<Pass> Planner::next_evolution(const PassHistory& history, double seconds_left) const {
  const double planned = kPlannedShare * seconds_left;
  Pass last = best_evolution(planned);
  if (last.effort < kMinPopulation) return std::nullopt;
  if (last.is_whole())
    last.effort = std::min(last.effort, std::max(full_population(), 2 * history.converged_population));
  const bool is_full_size =
      last.is_whole() && last.effort >= costs_.sizing().full_population(/*has_budget=*/false);
  if (is_full_size && (costs_.has_timed_eax() || costs_.seconds_for(last) <= kQuickShare * seconds_left))
    return last;
  // On a GPU, a smaller population before it would take nearly as long.
  if (last.is_whole() && costs_.evolves_on_gpu()) return last;

  double least_gap = expected_gap(last);
  for (int repeats = 2; !is_full_size && repeats <= kMaxRepeats; ++repeats) {
    const Pass pass = best_evolution(seconds_left / repeats);
    const double gap = expected_gap(pass) / std::pow(repeats, kRepeatExponent);
    if (pass.effort >= kMinPopulation && gap < least_gap) std::tie(last, least_gap) = std::pair(pass, gap);
  }

  // Shorter passes come first, for a good tour early and to measure the speed.
  const double wanted = std::max<double>(kPopulationGrowth * history.largest_population(), kMinPopulation);
  Pass first = last;
  for (double seconds = costs_.seconds_for(last) / kTimeGrowth;; seconds /= kTimeGrowth) {
    const Pass pass = best_evolution(seconds);
    if (pass.effort < wanted) break;
    first = pass;
  }
  if (first != last || costs_.has_timed_eax()) return first;
  const Pass trial = best_evolution(kShortShare * seconds_left);
  if (trial.effort >= kMinTrialPopulation) return trial;
  const Pass untimed = best_evolution(kUntimedShare * seconds_left);
  if (untimed.effort < kMinPopulation) return std::nullopt;
  return costs_.seconds_for(untimed) < costs_.seconds_for(last) ? untimed : last;
}

Pass Planner::best_evolution(double seconds) const {
  const auto within_time = [&](int cities) {
    Pass pass{PassSolver::kEax, cities};
    pass.effort = std::min(costs_.affordable_effort(pass, seconds), kMaxPopulation);
    return pass;
  };
  Pass best = within_time(Pass::kWholeTour);
  // Every worker gets equally many regions.
  const int workers = costs_.workers_for(PassSolver::kEax);
  const int fewest = std::max(workers == 1 ? 2 : 1, divide_up(cities_ / workers, kMaxEvolvedCities));
  for (int each = fewest; !is_matrix_ && cities_ / workers / each >= kMinEvolvedCities;
       each += divide_up(each, 4)) {
    const Pass pass = within_time(cities_ / workers / each);
    if (pass.effort > 1 && (best.effort < 2 || expected_gap(pass) < expected_gap(best))) best = pass;
  }
  return best;
}

Pass Planner::local_search(double seconds) const {
  const int threads = costs_.workers_for(PassSolver::kLinKernighan);
  const int regions = threads * divide_up(divide_up(cities_, threads), kRegionCities);
  Pass pass{PassSolver::kLinKernighan, std::max(cities_ / regions, kMinSearchedCities)};
  if (is_matrix_ || 2 * cities_ < 3 * pass.cities) pass.cities = Pass::kWholeTour;
  pass.effort = std::max(costs_.affordable_effort(pass, seconds), kMinKicks);
  if (!is_matrix_) return pass;
  const Pass penalised = penalised_search(seconds);
  return penalised.effort > kMinKicks && kKicksPerPenalisedKick * penalised.effort >= pass.effort ? penalised
                                                                                                  : pass;
}

Pass Planner::penalised_search(double seconds) const {
  Pass pass{PassSolver::kPenalisedLinKernighan};
  pass.effort = std::max(costs_.affordable_effort(pass, seconds), kMinKicks);
  return pass;
}

}  // namespace Atoll::tsp
