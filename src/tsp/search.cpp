#include "tsp/search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/checks.hpp"
#include "engine/evolution/generational.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "tsp/classic/classic_problem.hpp"
#include "tsp/eax/sizing.hpp"
#include "tsp/lattice.hpp"
#include "tsp/lower_bound.hpp"
#include "tsp/prepare.hpp"
#include "tsp/regions/restarts.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {
namespace {

// The classic GA's defaults. A worker's population holds about this many cities in all, within these limits.
constexpr int kClassicGenesPerWorker = 1 << 22;
constexpr int kClassicMinPerWorker = 1024;
constexpr int kClassicMaxPerWorker = 16384;
constexpr int kClassicTournament = 3;
constexpr PermutationRates kClassicRates{.crossover = 0.85, .mutation = 0.1};
constexpr std::int64_t kClassicStall = 300;

// The most of a run's time that its bound may take. The tour matters more.
constexpr double kBoundShare = 0.25;

// Chooses the method, and resolves its options.
class TspSolver {
 public:
  TspSolver(const Prepared& prepared, Options& options, Session& session)
      : prepared_(prepared),
        spec_(prepared.spec()),
        options_(options),
        session_(session),
        has_set_islands_(options.islands.count.has_value()),
        trivial_(trivial_tour(spec_)) {}

  Itinerary solve(const std::function<void(const Itinerary&)>& on_new_best) {
    const bool is_classic = resolve(options_.ga.crossover, Crossover::kEax) == Crossover::kOrder;
    const std::unique_ptr<Search> search = is_classic ? classic_search() : eax_search();
    std::function<void(const Individual&)> publish;
    if (on_new_best) publish = [&](const Individual& best) { on_new_best(answer_from(best)); };
    const Individual best = session_.run(*search, publish, prepared_.added_length());
    options_.tsp.passes = passes_.empty() ? std::nullopt : std::optional(to_string(passes_));
    return answer_from(best);
  }

 private:
  std::unique_ptr<Search> classic_search() {
    refuse_if(!spec_.fixed_edges().empty(), "ga.crossover", "fixed edges need ga.crossover=eax");
    resolve_islands(options_, session_.placement(),
                    std::clamp(kClassicGenesPerWorker / spec_.instance().size, kClassicMinPerWorker,
                               kClassicMaxPerWorker));
    const BreedingSettings breeding = resolve_breeding(options_.ga, kClassicTournament);
    const PermutationRates rates{resolve(options_.ga.crossover_rate, kClassicRates.crossover),
                                 resolve(options_.ga.mutation_rate, kClassicRates.mutation)};
    if (needs_default_stop(options_.stop)) resolve(options_.stop.stall, kClassicStall);
    if (trivial_) return make_solved(session_.communicator(), spec_, *trivial_);
    classic_problem_ = make_classic_problem(spec_.metric(), rates, prepared_.warm_start());
    return std::make_unique<Generational>(on_islands(session_.context(), options_), *classic_problem_,
                                          breeding);
  }

  std::unique_ptr<Search> eax_search() {
    const int islands = resolve(options_.islands.count, 1);
    const PassCosts costs(session_.communicator(), session_.placement(), spec_);
    check_passes(costs);
    if (choose_method(costs) == TspMethod::kRegions) return regions_search(costs);

    const Sizing sizing(session_.communicator(), session_.placement(), spec_.instance().size,
                        spec_.directed(), islands);
    const bool has_set_population = options_.ga.population.has_value();
    const std::optional<Pass> lattice_pass =
        has_set_population || trivial_ ? std::nullopt : lattice_search(costs);
    const EaxSize automatic =
        lattice_pass ? sizing.for_lattice(options_.stop.seconds) : sizing.automatic(options_.stop.seconds);
    const int children = resolve(options_.tsp.children, children_for(spec_.graph_cities()));
    const int population = resolve(options_.ga.population, automatic.population);
    const double adoption =
        resolve(options_.tsp.adoption, has_set_population ? kUsualAdoption : automatic.adoption);
    if (trivial_) return make_solved(session_.communicator(), spec_, *trivial_);
    check_eax_population(sizing, population);

    // A population that was made small to fit the budget is followed by larger ones, if time is left.
    const bool is_undersized = !has_set_population && options_.stop.seconds && !options_.stop.converged &&
                               population < sizing.full_population(/*has_budget=*/false);
    const bool ends_at_convergence =
        !is_undersized && !options_.tsp.passes && !outlasts_convergence(options_.stop);
    // It is recorded in the options, so that a resumed or repeated run, whose population is set, makes it
    // too.
    if (lattice_pass && ends_at_convergence) options_.tsp.passes = to_string({*lattice_pass});
    return std::make_unique<Restarts>(on_islands(session_.context(), options_), spec_,
                                      EaxSettings{children, adoption, prepared_.warm_start()},
                                      pass_settings(), is_undersized);
  }

  // The pass that follows convergence, if the cities need one.
  std::optional<Pass> lattice_search(const PassCosts& costs) const {
    const std::optional<Pass> pass = Planner(costs, {}).lattice_search();
    return pass && lies_on_lattice(spec_.metric(), session_.placement().threads) ? pass : std::nullopt;
  }

  // Only `regions` is recorded in the options: a population in them already means the other.
  TspMethod choose_method(const PassCosts& costs) {
    if (options_.tsp.method) return *options_.tsp.method;
    if (options_.ga.population || has_set_islands_ || trivial_) return TspMethod::kWhole;
    // These stops count generations, and passes are far fewer.
    const bool counts_generations =
        options_.stop.generations || options_.stop.evaluations || options_.stop.stall;
    const bool is_whole = !options_.tsp.passes &&
                          (counts_generations || Planner(costs, pass_settings().goal).is_whole_tour_quick());
    return is_whole ? TspMethod::kWhole : resolve(options_.tsp.method, TspMethod::kRegions);
  }

  void check_passes(const PassCosts& costs) {
    for (const Pass& pass : pass_settings().schedule) {
      if (const std::optional<std::string> obstacle = costs.obstacle_to(pass))
        throw OptionError("tsp.passes",
                          fmt::format("in the pass {}, {}", quote(to_string({pass})), *obstacle));
    }
  }

  std::unique_ptr<Search> regions_search(const PassCosts& costs) {
    if (options_.ga.population) {
      const Pass pass = Planner(costs, {}).default_evolution(*options_.ga.population);
      if (const std::optional<std::string> obstacle = costs.obstacle_to(pass))
        throw OptionError("ga.population", *obstacle);
    }
    if (trivial_) return make_solved(session_.communicator(), spec_, *trivial_);
    RegionsSettings settings = pass_settings();
    settings.goal.population = options_.ga.population;
    settings.warm_start = prepared_.warm_start();
    return std::make_unique<Regions>(session_.context(), spec_, std::move(settings));
  }

  RegionsSettings pass_settings() {
    return {.goal = {options_.stop.seconds, outlasts_convergence(options_.stop)},
            .schedule = parse_schedule(options_.tsp.passes.value_or("")),
            .children = options_.tsp.children,
            .adoption = options_.tsp.adoption,
            .on_pass = [this](const Schedule& passes) { passes_ = passes; }};
  }

  void check_eax_population(const Sizing& sizing, int population) const {
    const Placement& placement = session_.placement();
    if (const std::optional<std::string> shortage =
            memory_shortage(sizing.bytes_needed(population), bytes_available(placement), placement))
      throw OptionError("ga.population", "this " + *shortage + "; lower it");
    if (placement.on_gpu() && placement.total_workers > Sizing::useful_gpus(population)) {
      session_.observer().warn(
          fmt::format("a population of {} keeps only {} GPU(s) busy, so more cannot shorten the run; raise "
                      "ga.population for a surer result, or run other seeds on them",
                      population, Sizing::useful_gpus(population)));
    }
  }

  Itinerary answer_from(const Individual& best) const {
    return prepared_.restore(classic_problem_ ? decode_genome(best.genome.data(), spec_.instance().size)
                                              : from_bytes<int>(best.genome));
  }

  const Prepared& prepared_;
  const TourSpec& spec_;
  Options& options_;
  Session& session_;
  bool has_set_islands_;
  std::optional<Tour> trivial_;
  Schedule passes_;  // those that have been made
  std::unique_ptr<AnyGaProblem> classic_problem_;
};

}  // namespace

Answer search_tour(const TourSpec& spec, Options& options, Session& session,
                   const std::function<void(const Itinerary&)>& on_new_best) {
  // Before the ranks' data can lead them to different collective calls.
  session.check_data(Hash().add(spec.instance().fingerprint()).add(bytes_of(options.tsp.initial)).value());

  // The bound comes first, so that a run has it whatever stops the search.
  std::optional<double> bound;
  if (options.tsp.bound.value_or(false)) bound = lower_bound(spec, options.stop, kBoundShare, session);

  const Prepared prepared(spec, options,
                          {session.communicator(), session.placement(), session.observer(),
                           [&] { return session.interrupts_preparation(); }});
  Answer answer{TspSolver(prepared, options, session).solve(on_new_best), bound, {}};
  if (!answer.itinerary.is_passable()) {
    session.observer().warn("no tour was found that avoids every missing road");
  } else if (bound) {
    answer.gap = optimality_gap(spec, static_cast<double>(answer.itinerary.length()), *bound);
  }
  return answer;
}

}  // namespace Atoll::tsp
