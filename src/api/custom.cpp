#include "api/custom.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "api/checks.hpp"
#include "api/custom_session.hpp"
#include "custom/custom_problem.hpp"
#include "engine/cma_es.hpp"

namespace Atoll {
namespace {

constexpr int kIndividualsPerGpu = 8192;
constexpr int kIndividualsPerRank = 1024;
// CMA-ES needs few samples, and takes more by itself when it restarts.
constexpr int kSamplesPerGpu = 256;
constexpr int kSamplesPerRank = 32;
constexpr int kCustomTournament = 3;
constexpr std::int64_t kCustomStall = 500;
constexpr double kPermutationCrossoverRate = 0.5;
constexpr double kPermutationMutationRate = 0.7;
constexpr double kRealCrossoverRate = 0.9;

Variation resolve_variation(const Permutations& space, GaOptions& ga) {
  if (space.size < 1) throw InputError(fmt::format("a permutation cannot have {} items", space.size));
  if (resolve(ga.crossover, Crossover::kOrder) != Crossover::kOrder) {
    throw OptionError("ga.crossover", "permutations take order");
  }
  return {Crossover::kOrder, resolve(ga.crossover_rate, kPermutationCrossoverRate),
          resolve(ga.mutation_rate, kPermutationMutationRate)};
}

Variation resolve_variation(const Reals& space, GaOptions& ga) {
  if (space.lower.empty() || space.lower.size() != space.upper.size()) {
    throw InputError(fmt::format("there are {} lower and {} upper bounds; give one of each for every gene",
                                 space.lower.size(), space.upper.size()));
  }
  for (std::size_t i = 0; i < space.lower.size(); ++i) {
    if (const double range = space.upper[i] - space.lower[i]; range < 0 || !std::isfinite(range)) {
      throw InputError(fmt::format("gene {} cannot lie from {} to {}; give finite bounds, the lower first", i,
                                   space.lower[i], space.upper[i]));
    }
  }
  const Crossover crossover = resolve(ga.crossover, Crossover::kBlend);
  if (crossover == Crossover::kEax || crossover == Crossover::kOrder) {
    throw OptionError("ga.crossover", "reals take blend, uniform or cma");
  }
  if (crossover == Crossover::kCma) {
    if (space.lower.size() <= kMaxCmaDimension) return {crossover};
    throw OptionError("ga.crossover", fmt::format("there are {} genes, and cma takes {} at most; use blend",
                                                  space.lower.size(), kMaxCmaDimension));
  }
  const double one_gene_a_child = 1 / static_cast<double>(space.lower.size());
  return {crossover, resolve(ga.crossover_rate, kRealCrossoverRate),
          resolve(ga.mutation_rate, one_gene_a_child)};
}

// The problem must outlive it.
RealProblem for_cma_es(const Reals& space, AnyProblem& problem, const Placement& placement, int max_batch) {
  RealProblem real;
  for (std::size_t gene = 0; gene < space.lower.size(); ++gene)
    real.bounds.push_back({space.lower[gene], space.upper[gene]});
  real.unit = problem.unit();
  real.invalid_cost = kLargestCost;
  real.make_scorer = [&problem, &placement, max_batch]() -> PointScorer {
    if (!placement.on_gpu()) {
      return [&](const double* points, int count, Cost* costs) {
        problem.score_any(points, count, costs, 0, placement.threads);
      };
    }
    return [pipeline = std::make_shared<DevicePipeline>(problem, 1, max_batch)](const double* points,
                                                                                int count, Cost* costs) {
      pipeline->submit(reinterpret_cast<const std::byte*>(points), count, costs, 0);
      pipeline->finish();
    };
  };
  return real;
}

// Resolves the options of the search.
auto strategy_maker(const Definition& definition, AnyProblem& problem, Options& options,
                    const Placement& placement) -> decltype(Search::make_strategy) {
  if (options.ga.crossover == Crossover::kCma) {
    resolve_islands(options, placement, placement.on_gpu() ? kSamplesPerGpu : kSamplesPerRank);
    return [real = for_cma_es(std::get<Reals>(definition.space), problem, placement,
                              options.ga.population.value())](const Context& context) {
      return make_cma_es(context, real);
    };
  }
  resolve_islands(options, placement, placement.on_gpu() ? kIndividualsPerGpu : kIndividualsPerRank);
  return [&problem, breeding = resolve_breeding(options.ga, kCustomTournament)](const Context& context) {
    return std::make_unique<Generational>(context, problem, breeding);
  };
}

template <class Space>
CustomResult solve_in(const Space& space, const Definition& definition, Options options, Session& session,
                      const std::function<void(const CustomAnswer&)>& on_new_best) {
  CustomProblem<Space> problem(definition, resolve_variation(space, options.ga));
  const auto answer_from = [&](const Individual& best) {
    const auto genome = from_bytes<typename Space::Gene>(best.genome);
    return CustomAnswer{problem.value(genome.data()), genome};
  };

  Search search;
  search.fingerprint = problem.fingerprint();
  search.default_stall = kCustomStall;
  search.make_strategy = strategy_maker(definition, problem, options, session.placement());
  if (on_new_best) search.on_new_best = [&](const Individual& best) { on_new_best(answer_from(best)); };
  SearchResult found = session.evolve(std::move(options), search);

  CustomAnswer answer = answer_from(found.champion);
  if (std::abs(found.champion.cost) == kLargestCost) {
    throw RunError(
        fmt::format("the best fitness, {}, is not a number or is too large for a resolution of {}, so the "
                    "search could not compare genomes; correct the function or raise the resolution",
                    answer.fitness, std::abs(problem.unit())));
  }
  return {std::move(answer), std::move(found.summary)};
}

}  // namespace

CustomResult solve(const Definition& definition, const Options& options, Session& session,
                   const std::function<void(const CustomAnswer&)>& on_new_best) {
  return std::visit(
      [&](const auto& space) { return solve_in(space, definition, options, session, on_new_best); },
      definition.space);
}

CustomResult solve(const Definition& definition, const Options& options, Observer& observer,
                   Communicator* communicator) {
  CustomResult result;
  run_collectively(communicator, [&](Communicator& ranks) {
    Options checked = options;
    if (!definition.has_kernel) restrict_to_cpu(checked);
    check_common_options(checked);
    Session session(checked, observer, ranks);
    result = solve(definition, checked, session);
  });
  return result;
}

}  // namespace Atoll
