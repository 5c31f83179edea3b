#include "vrp/search.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "cluster/threads.hpp"
#include "engine/stopping.hpp"
#include "support/hash.hpp"
#include "support/stopwatch.hpp"
#include "vrp/crossover.hpp"

namespace Atoll::vrp {
namespace {

// In mean legs. A search that starts cool still falls to this share of its start.
constexpr double kFinalTemperature = 0.07;
constexpr double kMaxFinalShare = 0.2;
// From this share of the cooling on, a trial gives its best state and not its last.
constexpr double kPolishFrom = 0.95;
// Until this share, the objective `vehicles` tries to do with one fewer.
constexpr double kFewerVehiclesUntil = 0.5;

// At the end of each stage of the cooling, one member in this many gives way.
constexpr int kStages = 20;
constexpr int kMembersPerChild = 4;

// The same on any machine, as std::pow is not. The exponent is from 0 to 1.
double power(double base, double exponent) {
  constexpr int kBits = 20;
  double result = 1;
  for (int bit = 0; bit < kBits; ++bit) {
    base = std::sqrt(base);
    exponent *= 2;
    if (exponent >= 1) {
      result *= base;
      exponent -= 1;
    }
  }
  return result;
}

std::size_t surplus_customers(const Solution& solution, int fleet) {
  std::size_t customers = 0;
  for (const int route : solution.surplus_routes(fleet)) customers += solution.routes[route].size();
  return customers;
}

}  // namespace

MemeticSearch::MemeticSearch(const Prepared& prepared, const Options& options, const Context& context,
                             Solution first)
    : prepared_(prepared),
      options_(options),
      context_(context),
      runner_(context, prepared.model()),
      best_(std::move(first)) {}

bool MemeticSearch::initialise(const Interrupted& /*interrupted*/) {
  members_.assign(options_.members.value(), best_);
  return true;
}

Advance MemeticSearch::advance(std::int64_t generation, double seconds) {
  if (!generation_) cut(generation_.emplace(plan(generation, seconds)));
  Generation& current = generation_.value();
  run_some_trials(current);
  if (current.trials_done < current.trials.size()) return Advance::kNone;
  cut_short();
  return Advance::kComplete;
}

bool MemeticSearch::cut_short() {
  if (!generation_) return false;
  const Stopwatch watch;
  Generation ended = *std::exchange(generation_, std::nullopt);
  join(ended);
  select(ended);
  context_.timing.breed += watch.seconds();
  return true;
}

// A search that goes on after its cooling is heated again.
MemeticSearch::Generation MemeticSearch::plan(std::int64_t number, double seconds) const {
  const int cooling = options_.cooling.value_or(0);
  const bool is_last = cooling > 0 && number % cooling == 0;
  const double progress =
      cooling > 0
          ? static_cast<double>((number - 1) % cooling + 1) / cooling
          : std::min(context_.communicator.all_gather_values(seconds).front() / options_.stop.seconds.value(),
                     1.0);
  int fleet = prepared_.vehicles();
  if (options_.objective == Objective::kVehicles)
    fleet = std::clamp(best_.vehicles() - (progress < kFewerVehiclesUntil ? 1 : 0),
                       prepared_.fewest_vehicles(), fleet);

  const double first = options_.temperature.value();
  const double final_share = std::min(kFinalTemperature / first, kMaxFinalShare);
  const double temperature = first * power(final_share, progress);
  return {{context_.seed, 0, number},
          progress,
          is_last,
          fleet,
          {options_.iterations.value(), static_cast<float>(temperature), progress >= kPolishFrom}};
}

void MemeticSearch::cut(Generation& generation) {
  const Stopwatch watch;
  const int threads = context_.placement.threads;
  generation.partitions.resize(members_.size());
  parallel_for(threads, std::ssize(members_), [&](std::int64_t member, int /*thread*/) {
    generation.partitions[member] = Partition(prepared_, members_[member], generation.fleet,
                                              Random(generation.random_key, member, Purpose::kSampling));
  });
  std::vector<int>& firsts = generation.first_regions = {0};
  for (const Partition& partition : generation.partitions)
    firsts.push_back(firsts.back() + partition.regions());
  const int regions = firsts.back();
  regions_.resize(regions);
  parallel_for(threads, std::ssize(members_), [&](std::int64_t member, int /*thread*/) {
    generation.partitions[member].describe(members_[member], std::span(regions_).subspan(firsts[member]));
  });

  const int trials_per_region = std::max(options_.trials.value() / regions, 1);
  Random random(generation.random_key, 0, Purpose::kBreeding);
  for (int trial = 0; trial < regions * trials_per_region; ++trial)
    generation.trials.push_back({trial / trials_per_region, random.bits()});
  generation.changes.resize(regions);
  generation.successors.resize(regions);
  context_.timing.breed += watch.seconds();
}

void MemeticSearch::run_some_trials(Generation& generation) {
  const std::span<const Trial> left = std::span(generation.trials).subspan(generation.trials_done);
  const std::span<const Trial> trials = left.first(
      std::min<std::size_t>(left.size(), runner_.trials_at_a_time(generation.annealing.iterations)));
  const std::vector<Outcome> outcomes = runner_.run(regions_, trials, generation.annealing);
  for (std::size_t index = 0; index < trials.size(); ++index) {
    std::optional<Cost>& least = generation.changes[trials[index].region];
    if (least && *least <= outcomes[index].change) continue;
    least = outcomes[index].change;
    generation.successors[trials[index].region] = outcomes[index].successors;
  }
  generation.trials_done += trials.size();
}

void MemeticSearch::join(Generation& generation) {
  parallel_for(context_.placement.threads, std::ssize(members_), [&](std::int64_t member, int /*thread*/) {
    const int first = generation.first_regions[member];
    for (int region = first; region < generation.first_regions[member + 1]; ++region) {
      if (generation.changes[region]) regions_[region].successors = generation.successors[region];
    }
    members_[member] =
        Solution(generation.partitions[member].join(std::span(regions_).subspan(first)), prepared_.legs());
  });
  iterations_ = static_cast<std::int64_t>(generation.trials_done) * generation.annealing.iterations;
}

void MemeticSearch::select(const Generation& generation) {
  const auto standing = [&](const Solution& solution) {
    return std::pair(excess_of(solution), solution.cost);
  };
  const Solution& leader = *std::ranges::min_element(members_, {}, standing);
  const bool leads = standing(leader) < standing(best_);
  const int fleet = options_.objective == Objective::kVehicles ? 0 : prepared_.vehicles();
  best_ = leads ? cross(prepared_, leader, best_, fleet) : cross(prepared_, best_, leader, fleet);
  has_cooled_ = generation.is_last;

  const auto stage = static_cast<int>(generation.progress * kStages);
  if (std::exchange(stage_, stage) == stage) return;
  for (Solution& member : members_) {
    if (excess_of(member) > excess_of(best_)) member = best_;
  }
  std::vector<std::tuple<std::size_t, Cost, int>> ranking;
  for (const Solution& member : members_)
    ranking.emplace_back(surplus_customers(member, generation.fleet), member.cost, ranking.size());
  std::ranges::sort(ranking);
  const auto ranked = [&](std::int64_t rank) -> Solution& { return members_[std::get<int>(ranking[rank])]; };
  const auto children = static_cast<int>(members_.size() / kMembersPerChild);
  parallel_for(context_.placement.threads, children, [&](std::int64_t rank, int /*thread*/) {
    const int mate = Random(generation.random_key, rank, Purpose::kPairing).below(2 * children);
    ranked(std::ssize(members_) - 1 - rank) = cross(prepared_, ranked(rank), ranked(mate), generation.fleet);
  });
  // The last stages polish the best that has been found.
  if (generation.progress >= kPolishFrom - 1.0 / kStages) ranked(std::ssize(members_) - 1) = best_;
}

int MemeticSearch::excess_of(const Solution& solution) const {
  return options_.objective == Objective::kVehicles ? solution.vehicles()
                                                    : std::max(solution.vehicles() - prepared_.vehicles(), 0);
}

// A solution with too many routes must meet no target.
Cost MemeticSearch::reported_cost(const Solution& solution) const {
  const Cost more_than_any_cost = Cost{2} * kMaxLeg * prepared_.customers();
  return solution.cost + (solution.vehicles() > prepared_.vehicles() ? more_than_any_cost : 0);
}

std::vector<SearchStatus> MemeticSearch::status() {
  if (!context_.communicator.is_root()) return {};
  double total = 0;
  for (const Solution& member : members_) total += static_cast<double>(member.cost);
  return {{.best = reported_cost(best_),
           .mean = total / static_cast<double>(members_.size()),
           .diversity = members_.size() > 1 ? difference(prepared_, members_.front(), members_.back()) : 0,
           .evaluations = iterations_,
           .converged = has_cooled_ && !outlasts_convergence(options_.stop),
           .individuals = static_cast<int>(members_.size())}};
}

Individual MemeticSearch::best() { return {reported_cost(best_), to_bytes(best_.routes)}; }

std::uint64_t MemeticSearch::hash() {
  Hash hash;
  for (const Solution& member : members_) hash.add(to_bytes(member.routes));
  return hash.add(to_bytes(best_.routes)).value();
}

Bytes MemeticSearch::save(int /*part*/) {
  if (!context_.communicator.is_root()) return {};
  ByteWriter writer;
  writer.put(stage_).put(int{has_cooled_}).put_array(to_bytes(best_.routes));
  for (const Solution& member : members_) writer.put_array(to_bytes(member.routes));
  return writer.take();
}

void MemeticSearch::load(int /*part*/, Bytes saved) {
  const Bytes everywhere = context_.communicator.broadcast(std::move(saved));
  ByteReader reader(everywhere);
  stage_ = reader.get<int>();
  has_cooled_ = reader.get<int>() != 0;
  best_ = checked_solution(reader.get_view(), prepared_);
  members_.resize(options_.members.value());
  for (Solution& member : members_) member = checked_solution(reader.get_view(), prepared_);
}

}  // namespace Atoll::vrp
