#include "custom/solve.hpp"

#include <fmt/core.h>

#include <cmath>

#include "custom/custom_problem.hpp"
#include "custom/solver.hpp"
#include "engine/checks.hpp"
#include "engine/evolution/cma_es.hpp"
#include "engine/evolution/generational.hpp"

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
  refuse_if(resolve(ga.crossover, Crossover::kOrder) != Crossover::kOrder, "ga.crossover",
            "permutations take order");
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
  refuse_if(crossover == Crossover::kEax || crossover == Crossover::kOrder, "ga.crossover",
            "reals take blend, uniform or cma");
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
CmaProblem for_cma_es(const Reals& space, AnyGaProblem& problem, const Placement& placement, int max_batch) {
  CmaProblem real;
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
std::unique_ptr<Search> make_search(const Definition& definition, AnyGaProblem& problem,
                                    CommonOptions& options, Session& session) {
  const Placement& placement = session.placement();
  if (needs_default_stop(options.stop)) resolve(options.stop.stall, kCustomStall);
  if (options.ga.crossover == Crossover::kCma) {
    resolve_islands(options, placement, placement.on_gpu() ? kSamplesPerGpu : kSamplesPerRank);
    return make_cma_es(
        on_islands(session.context(), options),
        for_cma_es(std::get<Reals>(definition.space), problem, placement, options.ga.population.value()));
  }
  resolve_islands(options, placement, placement.on_gpu() ? kIndividualsPerGpu : kIndividualsPerRank);
  const BreedingSettings breeding = resolve_breeding(options.ga, kCustomTournament);
  return std::make_unique<Generational>(on_islands(session.context(), options), problem, breeding);
}

template <class Space>
CustomAnswer evolve_in(const Space& space, const Definition& definition, CommonOptions& options,
                       Session& session, const std::function<void(const CustomAnswer&)>& on_new_best) {
  CustomProblem<Space> problem(definition, resolve_variation(space, options.ga));
  const auto answer_from = [&](const Individual& best) {
    const auto genome = from_bytes<typename Space::Gene>(best.genome);
    return CustomAnswer{problem.value(genome.data()), genome};
  };

  std::function<void(const Individual&)> publish;
  if (on_new_best) publish = [&](const Individual& best) { on_new_best(answer_from(best)); };
  session.check_data(problem.fingerprint());
  const Individual best = session.run(*make_search(definition, problem, options, session), publish);

  CustomAnswer answer = answer_from(best);
  if (std::abs(best.cost) == kLargestCost) {
    throw RunError(
        fmt::format("the best fitness, {}, is not a number or is too large for a resolution of {}, so the "
                    "search could not compare genomes; correct the function or raise the resolution",
                    answer.fitness, std::abs(problem.unit())));
  }
  return answer;
}

}  // namespace

void custom::check_options(CommonOptions& options, bool has_kernel) {
  if (!has_kernel) {
    refuse_gpus(options, "nvcc did not compile this program; rebuild it with CUDA");
    options.device = DeviceKind::kCpu;
  }
  check_common_options(options);
}

CustomAnswer custom::evolve(const Definition& definition, CommonOptions& options, Session& session,
                            const std::function<void(const CustomAnswer&)>& on_new_best) {
  return std::visit(
      [&](const auto& space) { return evolve_in(space, definition, options, session, on_new_best); },
      definition.space);
}

CustomResult solve(const Definition& definition, const Options& options, Observer& observer,
                   Communicator* communicator) {
  const auto check = [&](Options& checked) { custom::check_options(checked, definition.has_kernel); };
  return solve_in_new_session(options, observer, communicator, check,
                              [&](Options& resolved, Session& session) {
                                return CustomResult{custom::evolve(definition, resolved, session), {}};
                              });
}

}  // namespace Atoll
