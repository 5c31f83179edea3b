#include "custom/minimise.hpp"

#include "custom/search/method.hpp"
#include "custom/trials/program.hpp"
#include "support/hash.hpp"

namespace Atoll {
namespace custom {
namespace {

constexpr std::int64_t kEvaluationsPerDimension = 1000;
// Of the values in the points of a generation, which bounds its memory.
constexpr double kMaxGenerationValues = 1e8;

void check_search_options(const BlackBox& box, const Options& options) {
  constexpr const char* kChosen = "the method follows from the parameters and the budget; remove it";
  const GaOptions& ga = options.ga;
  refuse_if(ga.crossover.has_value(), "ga.crossover", kChosen);
  refuse_if(ga.tournament.has_value(), "ga.tournament", kChosen);
  refuse_if(ga.crossover_rate.has_value(), "ga.crossover_rate", kChosen);
  refuse_if(ga.mutation_rate.has_value(), "ga.mutation_rate", kChosen);
  refuse_if(ga.selection != GaOptions().selection, "ga.selection", kChosen);
  refuse_if(ga.elites != GaOptions().elites, "ga.elites", kChosen);
  refuse_if(options.islands.count.has_value(), "islands.count", kChosen);
  constexpr const char* kForOne = "that needs a single objective; use stop.evaluations";
  refuse_if(box.objectives > 1 && options.stop.target, "stop.target", kForOne);
  refuse_if(box.objectives > 1 && options.stop.stall, "stop.stall", kForOne);
  check_bounds("custom.horizon", options.custom.horizon, bounds::kEvaluations);
}

// Threads that are asked for mean a program for CPUs, unless GPUs are asked for too.
void settle_device(const BlackBox& box, Options& options) {
  const bool insists = options.device == DeviceKind::kGpu || !options.gpus.empty() || options.gpus_per_node;
  if (box.command.empty()) refuse_gpus(options, "only a program is given a GPU; a function chooses its own");
  if (box.command.empty() || (options.threads && !insists)) options.device = DeviceKind::kCpu;
  options.lends_gpus = true;
}

// A resume compares the keys themselves, so this only has to tell ranks apart.
std::uint64_t fingerprint_of(const BlackBox& box, const Space& space) {
  Hash hash;
  hash.add(box.objectives).add(box.parameters.size());
  for (const Parameter& parameter : space.parameters()) {
    hash.add(bytes_of(parameter.name)).add(parameter.choices.size()).add(parameter.permutation);
    if (parameter.is_number()) hash.add(bytes_of(std::array{parameter.min + 0.0, parameter.max + 0.0}));
  }
  return hash.value();
}

}  // namespace

void check_black_box(const BlackBox& box, Options& options) {
  if (int{box.function != nullptr} + int{box.vectorised != nullptr} + int{!box.command.empty()} != 1)
    throw OptionError("custom.command", "give one objective: a command, a function or a vectorised function");
  check_bounds("custom.objectives", box.objectives, kObjectives);
  check_bounds("custom.constraints", box.constraints, kConstraints);
  check_bounds("custom.timeout", box.timeout, bounds::kNonNegative);
  refuse_if(box.timeout == 0, "custom.timeout", "give a time above 0");
  refuse_if(box.timeout && box.command.empty(), "custom.timeout", "only a program can be stopped; remove it");
  const Space space(box.parameters);
  if (!box.command.empty()) Program(box, space);
  refuse_if(
      options.ga.population.value_or(0) * static_cast<double>(space.start().size()) > kMaxGenerationValues,
      "ga.population",
      fmt::format("a generation may hold {:g} values at most; lower it", kMaxGenerationValues));
  check_search_options(box, options);
  settle_device(box, options);
  check_common_options(options);
}

Minimum minimise(const BlackBox& box, Options& options, Session& session, Journal* journal,
                 const std::function<void(const BlackBoxAnswer&)>& on_new_best) {
  const Space space(box.parameters);
  const std::int64_t usual = kEvaluationsPerDimension * space.dimension();
  if (needs_default_stop(options.stop) && !options.stop.stall)
    options.stop.evaluations = options.custom.horizon.value_or(usual);
  const std::int64_t horizon = resolve(options.custom.horizon, options.stop.evaluations.value_or(usual));
  resolve(options.ga.population, generation_for(space, box.objectives, horizon));
  if (session.placement().on_gpu())
    session.observer().note(
        "each running program gets a GPU of its own; device=cpu runs one on each core instead");
  session.check_data(fingerprint_of(box, space));
  return run_trials(box, space, options, session, journal, on_new_best);
}

}  // namespace custom

BlackBoxResult solve(const BlackBox& box, const Options& options, Observer& observer,
                     Communicator* communicator) {
  return solve_in_new_session(
      options, observer, communicator, [&](Options& checked) { custom::check_black_box(box, checked); },
      [&](Options& resolved, Session& session) {
        return BlackBoxResult{custom::minimise(box, resolved, session).answer, {}};
      });
}

}  // namespace Atoll
