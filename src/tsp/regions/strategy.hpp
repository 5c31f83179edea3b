// Improves one tour in passes, as a strategy of the run loop; docs/regions.md is a guide. Generation 0 is the
// first tour, and each pass is a generation. Every rank holds the whole state, so all islands are the same.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "support/stopwatch.hpp"
#include "tsp/regions/edge_lengths.hpp"
#include "tsp/regions/planner.hpp"
#include "tsp/regions/region_pass.hpp"
#include "tsp/regions/whole_pass.hpp"
#include "tsp/route.hpp"

namespace Atoll::tsp {

struct RegionsSettings {
  Goal goal;
  // These passes come first. If there are any, the planner adds more only if the goal outlasts convergence.
  Schedule schedule = {};
  // For EAX. Unset, they follow from each pass.
  std::optional<int> children = {};
  std::optional<double> adoption = {};
  Tour warm_start = {};  // is improved in place of the first tour, if it is shorter
  // Called whenever they change, with the passes so far. As a schedule, they make the same tour again.
  std::function<void(const Schedule&)> on_pass = [](const Schedule&) {};
};

class Regions : public Strategy {
 public:
  // The context and the route must outlive the strategy. Collective.
  Regions(const Context& context, const Route& route, RegionsSettings settings);

  // Whether an island of a checkpoint was saved by this strategy.
  static bool has_saved(ByteView island);

  double unit() const override { return 1 / whole_.metric.scale; }
  bool initialise(const Interrupted& interrupted) override;
  // Takes the place of initialising, after a whole population of this size has converged on the tour.
  void take_over(const Tour& tour, int population);
  bool has_made_a_pass() const { return !passes().empty(); }

  void step(std::int64_t generation) override { advance_to_the_end(generation); }
  Advance advance(std::int64_t generation, double seconds) override;
  bool cut_short() override { return finish_pass(); }

  IslandStatistics report(int island) override;
  // A genome is a Tour's bytes.
  Individual champion(int island) override;
  std::uint64_t hash(int island) override;
  Bytes save(int island) override;
  void load(int island, ByteView saved) override;
  std::vector<Individual> emigrants(int /*island*/, int /*count*/) override { return {}; }
  void immigrants(int /*island*/, const std::vector<Individual>& /*arrivals*/) override {}

 private:
  const Schedule& passes() const { return history_.passes; }
  bool make_first_tour(const Interrupted& interrupted);
  // Collective. The next pass of the schedule, or else the one that the root rank's planner chooses.
  Pass choose_pass(double seconds);
  void begin_pass(const Pass& pass);
  // Returns false if no pass is in progress, or none of it was done.
  bool finish_pass();
  // Takes the tour unless it is longer.
  void offer_tour(Cycle cycle);
  void set_tour(Cycle cycle);

  // They are started when they are first needed.
  WorkerThreads& workers_for(PassSolver solver);

  const Context& context_;
  const Route& route_;
  RegionsSettings settings_;
  std::vector<Neighbours> fixed_;
  Graph whole_;  // without candidates, and with its cities not split
  PassCosts costs_;
  Planner planner_;

  Cycle cycle_;
  EdgeLengths lengths_;
  FailedPopulations failed_;
  PassHistory history_;
  std::int64_t evaluations_ = 0;  // of the latest pass

  WholeGraphs graphs_;
  std::optional<WorkerThreads> thread_workers_;
  std::optional<WorkerThreads> gpu_workers_;

  // The pass in progress. It comes last, since it refers to the members above.
  Pass pass_;
  Stopwatch since_pass_began_;
  bool is_resumed_pass_ = false;
  std::unique_ptr<PassRun> run_;
};

}  // namespace Atoll::tsp
