#include "vrp/search.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"
#include "engine/stopping.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"
#include "vrp/cooling.hpp"
#include "vrp/crossover.hpp"

namespace Atoll::vrp {

MemeticSearch::MemeticSearch(const Prepared& prepared, const VrpOptions& options, const StopConditions& stop,
                             const Context& context, Solution first)
    : prepared_(prepared),
      options_(options),
      stop_(stop),
      context_(context),
      runner_(context.placement),
      population_(prepared, options, context.seed, std::move(first)),
      latest_{.mean = static_cast<double>(population_.best().cost), .individuals = population_.size()} {
  const Placement& placement = context.placement;
  const int mine = placement.on_gpu() ? static_cast<int>(placement.gpus.size()) : placement.threads;
  workers_before_ = context.communicator.all_gather_values(mine);
  workers_before_.insert(workers_before_.begin(), 0);
  std::partial_sum(workers_before_.begin(), workers_before_.end(), workers_before_.begin());
  runner_.load({prepared.model()});
}

Share MemeticSearch::share_of(int member, int rank) const {
  const std::int64_t whole = workers_before_.back();
  const auto within = [&](std::int64_t worker) {
    return std::clamp<std::int64_t>(worker * population_.size() - member * whole, 0, whole);
  };
  return {within(workers_before_[rank]), within(workers_before_[rank + 1]), whole};
}

bool MemeticSearch::holds(int member, int rank) const {
  const Share share = share_of(member, rank);
  return share.begin < share.end;
}

bool MemeticSearch::answers_for(int member) const {
  const int rank = context_.communicator.rank();
  return holds(member, rank) && share_of(member, rank).begin == 0;
}

Advance MemeticSearch::advance(std::int64_t generation, double seconds) {
  if (!plan_) {
    const double progress = progress_of(generation, seconds, options_, stop_, context_.communicator);
    begin_generation(plan_.emplace(population_.plan(generation, progress)));
  }
  Stopwatch watch;
  runner_.run_some(generation_);
  context_.timing.evaluate += watch.lap();
  const bool is_complete = context_.communicator.all(generation_.trials_left().empty());
  context_.timing.migrate += watch.lap();
  if (!is_complete) return Advance::kNone;
  end_generation(std::exchange(plan_, std::nullopt).value());
  return Advance::kComplete;
}

bool MemeticSearch::cut_short() {
  const std::optional<Plan> plan = std::exchange(plan_, std::nullopt);
  if (plan) end_generation(*plan);
  return plan.has_value();
}

void MemeticSearch::begin_generation(const Plan& plan) {
  Stopwatch watch;
  const int size = population_.size();
  if (plan.donor_offset > 0)
    migrate([&](int donor, int rank) { return holds((donor + size - plan.donor_offset) % size, rank); });
  context_.timing.migrate += watch.lap();
  std::vector<Assignment> held;
  for (int member = 0, rank = context_.communicator.rank(); member < size; ++member) {
    if (holds(member, rank))
      held.emplace_back(population_.assignment(member, plan)).share = share_of(member, rank);
  }
  generation_.begin(std::move(held), context_.placement.threads);
  context_.timing.breed += watch.lap();
}

void MemeticSearch::end_generation(const Plan& plan) {
  Timing& timing = context_.timing;
  Stopwatch watch;
  generation_.record_shared(context_.communicator.all_gather(generation_.shared_outcomes()));
  timing.migrate += watch.lap();
  generation_.join(context_.placement.threads);
  timing.breed += watch.lap();

  const int leader = take_stock(std::reduce(generation_.moves().begin(), generation_.moves().end()));
  const int neighbour = (leader + 1) % population_.size();
  const bool selects = population_.ends_stage(plan);
  migrate([&](int member, int rank) {
    return selects || member == leader || (member == neighbour && rank == 0);
  });
  timing.migrate += watch.lap();
  if (neighbour != leader && context_.communicator.is_root())
    latest_.diversity = difference(prepared_, population_.member(leader), population_.member(neighbour));
  population_.keep_best(population_.member(leader));
  if (selects) population_.select(plan);
  has_cooled_ = options_.cooling && plan.progress == 1;
  timing.breed += watch.lap();
}

int MemeticSearch::take_stock(std::int64_t moves) {
  std::vector<Standing> mine;
  for (int member = 0; member < population_.size(); ++member) {
    if (answers_for(member)) mine.push_back(population_.standing(population_.member(member)));
  }
  std::vector<Standing> all;
  latest_.evaluations = 0;
  for (const Bytes& bytes :
       context_.communicator.all_gather(ByteWriter().put(moves).put_array(mine).take())) {
    ByteReader reader(bytes);
    latest_.evaluations += reader.get<std::int64_t>();
    std::ranges::copy(reader.get_array<Standing>(), std::back_inserter(all));
  }
  latest_.mean = 0;
  for (const Standing& standing : all)
    latest_.mean += static_cast<double>(standing.cost) / population_.size();
  return static_cast<int>(std::ranges::min_element(all) - all.begin());
}

void MemeticSearch::migrate(const std::function<bool(int, int)>& is_wanted) {
  Communicator& communicator = context_.communicator;
  if (communicator.size() == 1 || population_.size() == 1) return;
  std::vector<ByteWriter> writers(communicator.size());
  for (int member = 0; member < population_.size(); ++member) {
    Bytes bytes;
    for (int rank = 0; answers_for(member) && rank < communicator.size(); ++rank) {
      if (holds(member, rank) || !is_wanted(member, rank)) continue;
      if (bytes.empty()) bytes = to_bytes(population_.member(member).routes);
      writers[rank].put(member).put_array(bytes);
    }
  }
  std::vector<Bytes> outgoing(writers.size());
  std::ranges::transform(writers, outgoing.begin(), &ByteWriter::take);
  const std::vector<Bytes> incoming = communicator.exchange(std::move(outgoing));
  parallel_for(context_.placement.threads, std::ssize(incoming), [&](std::int64_t rank, int /*thread*/) {
    for (ByteReader reader(incoming[rank]); !reader.done();) {
      Solution& member = population_.member(reader.get<int>());
      member = Solution(routes_from(reader.get_view()), prepared_.legs());
    }
  });
}

void MemeticSearch::migrate_all() {
  migrate([](int /*member*/, int /*rank*/) { return true; });
}

// A solution with too many routes must meet no target.
Cost MemeticSearch::reported_cost() const {
  const Solution& best = population_.best();
  const Cost more_than_any_cost = Cost{2} * kMaxLeg * prepared_.customers();
  return best.cost + (best.vehicles() > prepared_.vehicles() ? more_than_any_cost : 0);
}

std::vector<SearchStatus> MemeticSearch::status() {
  if (!context_.communicator.is_root()) return {};
  SearchStatus status = latest_;
  status.best = reported_cost();
  status.converged = has_cooled_ && !outlasts_convergence(stop_);
  return {status};
}

Individual MemeticSearch::best() { return {reported_cost(), to_bytes(population_.best().routes)}; }

std::uint64_t MemeticSearch::hash() {
  migrate_all();
  ByteWriter writer;
  population_.save(writer);
  return Hash().add(writer.take()).value();
}

Bytes MemeticSearch::save(int /*part*/) {
  migrate_all();
  if (!context_.communicator.is_root()) return {};
  ByteWriter writer;
  population_.save(writer.put(int{has_cooled_}));
  return writer.take();
}

void MemeticSearch::load(int /*part*/, Bytes saved) {
  const Bytes everywhere = context_.communicator.broadcast(std::move(saved));
  ByteReader reader(everywhere);
  has_cooled_ = reader.get<int>() != 0;
  population_.load(reader);
}

}  // namespace Atoll::vrp
