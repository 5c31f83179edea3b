#include "vrp/rich/search.hpp"

#include <numeric>
#include <utility>

#include "engine/stopping.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"
#include "vrp/cooling.hpp"

namespace Atoll::vrp::rich {

DaySearch::DaySearch(const Prepared& prepared, const VrpOptions& options, const StopConditions& stop,
                     const Context& context, Solution first)
    : prepared_(prepared),
      options_(options),
      stop_(stop),
      context_(context),
      runner_(prepared, context.placement),
      population_(prepared, options, context.seed, std::move(first)) {
  const Placement& placement = context.placement;
  const int mine = placement.on_gpu() ? static_cast<int>(placement.gpus.size()) : placement.threads;
  const std::vector<int> workers = context.communicator.all_gather_values(mine);
  const int before = std::reduce(workers.begin(), workers.begin() + context.communicator.rank());
  my_workers_ = {before, before + mine};
  all_workers_ = std::reduce(workers.begin(), workers.end());
}

double DaySearch::unit() const {
  return 1 / (prepared_.objective() == Objective::kBalance ? prepared_.units().time : prepared_.units().cost);
}

Advance DaySearch::advance(std::int64_t generation, double seconds) {
  Stopwatch watch;
  if (!plan_) {
    const Plan& plan = plan_.emplace(population_.plan(
        generation, progress_of(generation, seconds, options_, stop_, context_.communicator)));
    generation_.begin(prepared_, population_.members(), plan, context_.placement.threads);
    trials_left_ = {block_range(generation_.trials(), all_workers_, my_workers_.begin).begin,
                    block_range(generation_.trials(), all_workers_, my_workers_.end - 1).end};
    context_.timing.breed += watch.lap();
  }
  trials_left_ = runner_.run_some(generation_, trials_left_);
  context_.timing.evaluate += watch.lap();
  const bool is_complete = context_.communicator.all(trials_left_.size() == 0);
  context_.timing.migrate += watch.lap();
  if (!is_complete) return Advance::kNone;
  end_generation(std::exchange(plan_, std::nullopt).value());
  return Advance::kComplete;
}

bool DaySearch::cut_short() {
  const std::optional<Plan> plan = std::exchange(plan_, std::nullopt);
  if (plan) end_generation(*plan);
  return plan.has_value();
}

void DaySearch::end_generation(const Plan& plan) {
  Stopwatch watch;
  if (context_.communicator.size() > 1) {
    for (const Bytes& outcomes : context_.communicator.all_gather(generation_.outcomes()))
      generation_.record(outcomes);
  }
  context_.timing.migrate += watch.lap();
  moves_ = generation_.join(context_.placement.threads);
  population_.select(plan);
  has_cooled_ = options_.cooling && plan.progress == 1;
  context_.timing.breed += watch.lap();
}

// An order that might be served and is not counts for more than serving it could, so that it meets no target.
Cost DaySearch::figure_of(const Solution& solution) const {
  const bool is_balance = prepared_.objective() == Objective::kBalance;
  const Units& units = prepared_.units();
  const std::int64_t missed = std::ranges::count_if(solution.left_out, [&](const Prepared::Order& order) {
    return !order.is_doubtful && prepared_.model().stakes[order.stop].loss > 0;
  });
  if (is_balance) return solution.standing.aim + missed * kNever;
  return solution.standing.cost - solution.vehicles * prepared_.surcharge() +
         missed * std::llround(units.dearest_stop * units.cost);
}

std::vector<SearchStatus> DaySearch::status() {
  if (!context_.communicator.is_root()) return {};
  const std::span<const Solution> members = population_.members();
  SearchStatus status{.best = figure_of(population_.best()),
                      .diversity = difference(prepared_, members.front(), members.back()),
                      .evaluations = moves_,
                      .converged = has_cooled_ && !outlasts_convergence(stop_),
                      .individuals = static_cast<int>(members.size())};
  for (const Solution& member : members)
    status.mean += static_cast<double>(figure_of(member)) / status.individuals;
  return {status};
}

Individual DaySearch::best() { return {figure_of(population_.best()), to_bytes(population_.best())}; }

std::uint64_t DaySearch::hash() {
  ByteWriter writer;
  population_.save(writer);
  return Hash().add(writer.take()).value();
}

Bytes DaySearch::save(int /*part*/) {
  if (!context_.communicator.is_root()) return {};
  ByteWriter writer;
  population_.save(writer.put(int{has_cooled_}));
  return writer.take();
}

void DaySearch::load(int /*part*/, Bytes saved) {
  const Bytes everywhere = context_.communicator.broadcast(std::move(saved));
  ByteReader reader(everywhere);
  has_cooled_ = reader.get<int>() != 0;
  population_.load(reader);
}

}  // namespace Atoll::vrp::rich
