// Improves one tour in passes, as a search; docs/internals/regions.md is a guide. Generation 0 is the first
// tour, and each pass is a generation. Every rank holds the whole state.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "support/stopwatch.hpp"
#include "tsp/regions/edge_lengths.hpp"
#include "tsp/regions/planner.hpp"
#include "tsp/regions/region_pass.hpp"
#include "tsp/regions/whole_pass.hpp"
#include "tsp/tour_spec.hpp"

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

class Regions : public Search {
 public:
  // The spec must outlive the search. Collective.
  Regions(const Context& context, const TourSpec& spec, RegionsSettings settings);

  // Whether a checkpoint's part was saved by this search.
  static bool has_saved(ByteView part);

  double unit() const override { return 1 / whole_.metric.scale; }
  bool initialise(const Interrupted& interrupted) override;
  // Takes the place of initialising, after a whole population of this size has converged on the tour.
  void take_over(const Tour& tour, int population);
  bool has_made_a_pass() const { return !passes().empty(); }

  Advance advance(std::int64_t generation, double seconds) override;
  bool cut_short() override { return finish_pass(); }

  std::vector<SearchStatus> status() override;
  // A genome is a Tour's bytes.
  Individual best() override;
  std::uint64_t hash() override;
  Bytes save(int part) override;
  void load(int part, Bytes saved) override;

 private:
  const Schedule& passes() const { return history_.passes; }
  bool make_first_tour(const Interrupted& interrupted);
  // Collective. The next pass of the schedule, or else the one that the root rank's planner chooses.
  Pass choose_pass(double seconds);
  void begin_pass(const Pass& pass);
  // Collective. Whether the deadline ends a planned pass after this step, `seconds` into the run.
  bool ends_early(double seconds);
  // Returns false if no pass is in progress, or none of it was done.
  bool finish_pass();
  // Takes the tour unless it is longer.
  void offer_tour(Cycle cycle);
  void set_tour(Cycle cycle);

  // They are started when they are first needed.
  WorkerThreads& workers_for(PassSolver solver);

  Context context_;
  const TourSpec& spec_;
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
  Stopwatch since_step_;
  bool is_resumed_pass_ = false;
  std::unique_ptr<PassRun> run_;
};

}  // namespace Atoll::tsp
