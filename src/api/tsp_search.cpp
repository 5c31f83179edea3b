#include "api/tsp_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "tsp/classic/tour_problem.hpp"
#include "tsp/eax/sizing.hpp"
#include "tsp/eax/strategy.hpp"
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

constexpr double kMebibyte = 0x1p20;

class TspSolver {
 public:
  TspSolver(const tsp::Route& route, Options options, Session& session)
      : route_(route),
        cities_(route.instance().size),
        options_(std::move(options)),
        session_(session),
        trivial_(tsp::trivial_tour(route)) {}

  TspResult solve(std::uint64_t fingerprint, const OnNewBest& on_new_best) {
    const bool classic = resolve(options_.ga.crossover, Crossover::kEax) == Crossover::kOrder;
    Search search = classic ? classic_search() : eax_search();
    if (trivial_)
      search.make_strategy = [this](const Context&) { return tsp::make_solved(route_, *trivial_); };
    search.fingerprint = fingerprint;
    if (on_new_best) search.on_new_best = [&](const Individual& best) { on_new_best(answer_from(best)); };

    SearchResult found = session_.evolve(options_, search);
    const tsp::Itinerary answer = answer_from(found.champion);
    if (!answer.is_passable()) session_.observer().warn("no tour was found that avoids every missing road");
    return {answer.tour(), static_cast<double>(answer.length()), answer.is_passable(),
            std::move(found.summary)};
  }

 private:
  const tsp::Tour& warm_start() const { return options_.tsp.initial; }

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
    const tsp::Sizing sizing(session_.communicator(), session_.placement(), graph_cities, islands);
    const tsp::EaxSize automatic = sizing.automatic(options_.stop.seconds);
    const int children = resolve(
        options_.tsp.children, options_.ga.population ? sizing.children_on_any_device() : automatic.children);
    const int population = resolve(options_.ga.population, automatic.population);
    const double adoption = resolve(options_.tsp.adoption, automatic.adoption);
    if (!trivial_) check_eax_population(sizing, population);

    Search search;
    search.make_strategy = [this, children, adoption](const Context& context) {
      return std::make_unique<tsp::Eax>(context, route_, tsp::EaxSettings{children, adoption, warm_start()});
    };
    return search;
  }

  void check_eax_population(const tsp::Sizing& sizing, int population) const {
    const Placement& placement = session_.placement();
    if (sizing.bytes_needed(population) > sizing.bytes_available()) {
      throw OptionError(
          "ga.population",
          fmt::format("this needs {:.0f} MiB of {} memory, and there are {:.0f} MiB; lower it",
                      sizing.bytes_needed(population) / kMebibyte, placement.on_gpu() ? "GPU" : "host",
                      sizing.bytes_available() / kMebibyte));
    }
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
  std::optional<tsp::Tour> trivial_;
  std::unique_ptr<AnyProblem> classic_problem_;
};

}  // namespace

TspResult search_tour(const tsp::Route& route, std::uint64_t fingerprint, const Options& options,
                      Session& session, const OnNewBest& on_new_best) {
  return TspSolver(route, options, session).solve(fingerprint, on_new_best);
}

}  // namespace Atoll
