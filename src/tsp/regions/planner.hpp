// Chooses each pass from the time that is left and the speed that earlier passes have shown. Without a budget
// its choices depend on the tour alone. docs/reference/regions.md gives the rules and their reasons.
#pragma once

#include <optional>

#include "tsp/regions/pass_costs.hpp"
#include "tsp/regions/pass_history.hpp"

namespace Atoll::tsp {

struct Goal {
  std::optional<double> seconds = {};
  bool outlasts_convergence = false;
  std::optional<int> population = {};  // of every region, if the user has fixed it
};

class Planner {
 public:
  // The costs must outlive the planner.
  Planner(const PassCosts& costs, const Goal& goal);

  // `long_edges` is how many of the tour's longest edges make up half of it. `seconds` is the run's time so
  // far.
  Pass next_pass(const PassHistory& history, int long_edges, double seconds) const;
  // Whether more passes are not worth their time. Every rank finds the same.
  bool is_finished(const PassHistory& history) const;
  // Whether a full-size population converges so soon that it needs no passes before it.
  bool is_whole_tour_quick() const;

  // Whether a checkpoint of a population on the whole tour would make the run overstay its budget noticeably.
  bool is_slow_to_save(const Pass& pass) const;

  // Of a run that does not plan by the clock.
  Pass default_evolution(int population) const;
  // The short pass that takes a converged tour across a lattice's ties. Nothing where it would not be short.
  std::optional<Pass> lattice_search() const;

 private:
  struct Clock {
    double spent;
    double left;
  };

  Pass pass_without_budget(const PassHistory& history) const;
  Pass default_search(int kicks) const;
  bool has_few_cities() const;
  bool is_whole_tour_cheaper() const;

  Pass pass_within_budget(const PassHistory& history, Clock clock) const;
  // Returns nothing if time is too short for EAX.
  std::optional<Pass> next_evolution(const PassHistory& history, double seconds_left) const;
  // The size of region, or the whole tour, that should leave the smallest gap in the time.
  Pass best_evolution(double seconds) const;
  // About so long, on all threads.
  Pass local_search(double seconds) const;
  Pass penalised_search(double seconds) const;
  // After EAX has stalled, searches with and without penalties take turns.
  bool wants_penalties(const PassHistory& history) const;

  int full_population() const;
  bool has_converged_at_full_size(const PassHistory& history) const;

  const PassCosts& costs_;
  Goal goal_;
  int cities_;
  bool is_matrix_;
};

}  // namespace Atoll::tsp
