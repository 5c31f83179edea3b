#include "api/tsp_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "support/text.hpp"
#include "tsp/classic/tour_problem.hpp"
#include "tsp/eax/sizing.hpp"
#include "tsp/regions/restarts.hpp"
#include "tsp/trivial.hpp"

namespace Atoll {
namespace {

// The classic GA's defaults. A worker's population holds about this many cities in all, within these limits.
constexpr int kClassicGenesPerWorker = 1 << 22;
constexpr int kClassicMinPerWorker = 1024;
constexpr int kClassicMaxPerWorker = 16384;
constexpr int kClassicTournament = 3;
constexpr PermutationRates kClassicRates{.crossover = 0.85, .mutation = 0.1};
constexpr std::int64_t kClassicStall = 300;

class TspSolver {
 public:
  TspSolver(const tsp::Route& route, Options options, Session& session)
      : route_(route),
        cities_(route.instance().size),
        options_(std::move(options)),
        session_(session),
        has_set_islands_(options_.islands.count.has_value()),
        trivial_(tsp::trivial_tour(route)) {}

  TspResult solve(std::uint64_t fingerprint, const OnNewBest& on_new_best) {
    const bool classic = resolve(options_.ga.crossover, Crossover::kEax) == Crossover::kOrder;
    Search search = classic ? classic_search() : eax_search();
    if (trivial_)
      search.make_strategy = [this](const Context&) { return tsp::make_solved(route_, *trivial_); };
    search.fingerprint = fingerprint;
    if (on_new_best) search.on_new_best = [&](const Individual& best) { on_new_best(answer_from(best)); };

    SearchResult found = session_.evolve(options_, search);
    record_passes(found.summary.options);
    const tsp::Itinerary answer = answer_from(found.champion);
    if (!answer.is_passable()) session_.observer().warn("no tour was found that avoids every missing road");
    return {answer.tour(), static_cast<double>(answer.length()), answer.is_passable(),
            std::move(found.summary)};
  }

 private:
  const tsp::Tour& warm_start() const { return options_.tsp.initial; }

  // A run of regions has no one population, so it reports its largest.
  void record_passes(Options& resolved) const {
    resolved.tsp.passes = passes_.empty() ? std::nullopt : std::optional(to_string(passes_));
    int largest = 2;  // the least that the option takes
    for (const tsp::Pass& pass : passes_) {
      if (pass.solver == tsp::PassSolver::kEax) largest = std::max(largest, pass.effort);
    }
    resolve(resolved.ga.population, largest);
  }

  Search classic_search() {
    if (!route_.fixed_edges().empty()) throw OptionError("ga.crossover", "fixed edges need ga.crossover=eax");
    resolve_islands(options_, session_.placement(),
                    std::clamp(kClassicGenesPerWorker / cities_, kClassicMinPerWorker, kClassicMaxPerWorker));
    const BreedingSettings breeding = resolve_breeding(options_.ga, kClassicTournament);
    const PermutationRates rates{resolve(options_.ga.crossover_rate, kClassicRates.crossover),
                                 resolve(options_.ga.mutation_rate, kClassicRates.mutation)};
    Search search;
    search.default_stall = kClassicStall;
    search.make_strategy = [this, breeding, rates](const Context& context) {
      classic_problem_ = tsp::make_tour_problem(route_.metric(), rates, warm_start());
      return std::make_unique<Generational>(context, *classic_problem_, breeding);
    };
    return search;
  }

  Search eax_search() {
    const int graph_cities = route_.directed() ? 2 * cities_ : cities_;
    const int islands = resolve(options_.islands.count, 1);
    const tsp::PassCosts costs(session_.communicator(), session_.placement(), route_);
    check_passes(costs);
    if (choose_method(costs) == TspMethod::kRegions) return regions_search(costs);
    const tsp::Sizing sizing(session_.communicator(), session_.placement(), graph_cities, islands);
    const tsp::EaxSize automatic = sizing.automatic(options_.stop.seconds);
    const int children = resolve(
        options_.tsp.children, options_.ga.population ? sizing.children_on_any_device() : automatic.children);
    const bool is_undersized = !options_.ga.population && options_.stop.seconds && !options_.stop.converged &&
                               automatic.population < sizing.full_population(/*has_budget=*/false);
    const int population = resolve(options_.ga.population, automatic.population);
    const double adoption = resolve(options_.tsp.adoption, automatic.adoption);
    if (!trivial_) check_eax_population(sizing, population);

    Search search;
    search.make_strategy = [this, children, adoption, is_undersized](const Context& context) {
      return std::make_unique<tsp::Restarts>(context, route_,
                                             tsp::EaxSettings{children, adoption, warm_start()},
                                             pass_settings(), is_undersized);
    };
    return search;
  }

  // Only `regions` is recorded in the options: a population in them already means the other.
  TspMethod choose_method(const tsp::PassCosts& costs) {
    if (options_.tsp.method) return *options_.tsp.method;
    if (options_.ga.population || has_set_islands_ || trivial_) return TspMethod::kWhole;
    // These stops count generations, and passes are far fewer.
    const bool counts_generations = options_.stop.generations || options_.stop.stall;
    const bool is_whole =
        !options_.tsp.passes &&
        (counts_generations || tsp::Planner(costs, pass_settings().goal).is_whole_tour_quick());
    return is_whole ? TspMethod::kWhole : resolve(options_.tsp.method, TspMethod::kRegions);
  }

  void check_passes(const tsp::PassCosts& costs) {
    for (const tsp::Pass& pass : pass_settings().schedule) {
      if (const std::optional<std::string> obstacle = costs.obstacle_to(pass))
        throw OptionError("tsp.passes",
                          fmt::format("in the pass {}, {}", quote(tsp::to_string({pass})), *obstacle));
    }
  }

  Search regions_search(const tsp::PassCosts& costs) {
    if (options_.ga.population) {
      const tsp::Pass pass = tsp::Planner(costs, {}).default_evolution(*options_.ga.population);
      if (const std::optional<std::string> obstacle = costs.obstacle_to(pass))
        throw OptionError("ga.population", *obstacle);
    }
    Search search;
    search.make_strategy = [this](const Context& context) {
      tsp::RegionsSettings settings = pass_settings();
      settings.goal.population = options_.ga.population;
      settings.warm_start = warm_start();
      return std::make_unique<tsp::Regions>(context, route_, std::move(settings));
    };
    return search;
  }

  tsp::RegionsSettings pass_settings() {
    return {.goal = {options_.stop.seconds, outlasts_convergence(options_.stop)},
            .schedule = tsp::parse_schedule(options_.tsp.passes.value_or("")),
            .children = options_.tsp.children,
            .adoption = options_.tsp.adoption,
            .on_pass = [this](const tsp::Schedule& passes) { passes_ = passes; }};
  }

  void check_eax_population(const tsp::Sizing& sizing, int population) const {
    const Placement& placement = session_.placement();
    if (const std::optional<std::string> shortage = sizing.shortage_for(sizing.bytes_needed(population)))
      throw OptionError("ga.population", "this " + *shortage + "; lower it");
    if (placement.on_gpu() && placement.total_workers > tsp::Sizing::useful_gpus(population)) {
      session_.observer().warn(
          fmt::format("a population of {} keeps only {} GPU(s) busy, so more cannot shorten the run; raise "
                      "ga.population for a surer result, or run other seeds on them",
                      population, tsp::Sizing::useful_gpus(population)));
    }
  }

  tsp::Itinerary answer_from(const Individual& best) const {
    const tsp::Tour tour =
        classic_problem_ ? tsp::decode_genome(best.genome.data(), cities_) : from_bytes<int>(best.genome);
    return no_longer_than(tsp::Itinerary(route_, route_.canonical(tour)), warm_start());
  }

  const tsp::Route& route_;
  int cities_;
  Options options_;
  Session& session_;
  bool has_set_islands_;
  std::optional<tsp::Tour> trivial_;
  tsp::Schedule passes_;  // those that have been made
  std::unique_ptr<AnyProblem> classic_problem_;
};

}  // namespace

TspResult search_tour(const tsp::Route& route, std::uint64_t fingerprint, const Options& options,
                      Session& session, const OnNewBest& on_new_best) {
  return TspSolver(route, options, session).solve(fingerprint, on_new_best);
}

}  // namespace Atoll
