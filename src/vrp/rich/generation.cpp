#include "vrp/rich/generation.hpp"

#include <algorithm>

#include "cluster/threads.hpp"

namespace Atoll::vrp::rich {
namespace {

// Whether a part's new routes, which do without a vehicle, are no worse than its old ones.
bool has_succeeded(const Prepared& prepared, const Part& part, const Aim& aim, const Routes& old_routes,
                   const Routes& routes) {
  Value change{};
  const auto count = [&](int vehicle, const Route& route, int sign) {
    VehicleType type = prepared.type_of(vehicle);
    aim.apply_to(type);
    change.cost += sign * type.tariff.price(usage_of(prepared, vehicle, route));
    for (const int stop : route) {
      const Value stake = inflated(prepared.model().stakes[stop], aim.prize_factor);
      change = {change.loss - sign * stake.loss, change.cost - sign * stake.cost};
    }
  };
  count(part.dissolved.value(), old_routes[part.dissolved.value()], -1);
  for (std::size_t route = 0; route < routes.size(); ++route) {
    count(part.vehicles[route], old_routes[part.vehicles[route]], -1);
    count(part.vehicles[route], routes[route], 1);
  }
  return !(Value{} < change);
}

}  // namespace

void Generation::cut_member(std::size_t member, const Plan& plan) {
  const Solution& solution = members_[member];
  Cuts& cuts = cuts_[member];
  cuts.parts = cut(*prepared_, solution, plan.chance_to_dissolve,
                   Random(plan.random_key, static_cast<std::int64_t>(member), Purpose::kSampling));
  for (const Part& part : cuts.parts) {
    std::vector<const Route*> routes;
    for (const int vehicle : part.vehicles) routes.push_back(&solution.routes[vehicle]);
    Region& region = cuts.regions.emplace_back(describe(*prepared_, part, routes, cuts.entries));
    region.aim = plan.aim;
    if (!plan.squeeze) continue;
    region.aim.target = std::max<Cost>(solution.standing.aim - *plan.squeeze, 0);
    region.usual_leg = static_cast<float>(prepared_->usual_guide());
  }
}

void Generation::begin(const Prepared& prepared, std::span<Solution> members, const Plan& plan, int threads) {
  prepared_ = &prepared;
  members_ = members;
  cuts_.assign(members.size(), {});
  parallel_for(threads, std::ssize(members),
               [&](std::int64_t member, int /*thread*/) { cut_member(member, plan); });

  regions_.clear();
  entries_.clear();
  trials_.clear();
  row_length_ = 0;
  for (std::int64_t member = 0; member < std::ssize(members); ++member) {
    Cuts& cuts = cuts_[member];
    const std::int64_t regions = std::ssize(cuts.regions);
    const std::int64_t count = regions == 0 ? 0 : std::max<std::int64_t>(plan.trials, regions);
    const std::uint32_t word = Random(plan.random_key, member, Purpose::kBreeding).bits();
    cuts.first_trial = trials();
    for (int trial = 0; trial < count; ++trial)
      trials_.push_back({static_cast<int>(std::ssize(regions_) + trial * regions / count),
                         bits_for(trial, word), plan.annealing});
    cuts.end_trial = trials();
    for (const Region& region : cuts.regions) {
      regions_.emplace_back(region).first += static_cast<int>(entries_.size());
      row_length_ = std::max<std::size_t>(row_length_, region.positions());
    }
    entries_.insert(entries_.end(), cuts.entries.begin(), cuts.entries.end());
  }
  is_done_.assign(trials_.size(), 0);
  changes_.resize(trials_.size());
  successors_.resize(trials_.size() * row_length_);
}

Batch Generation::batch(int first) {
  return {regions_.data(),
          entries_.data(),
          trials_.data() + first,
          changes_.data() + first,
          successors_.data() + first * row_length_,
          static_cast<int>(row_length_)};
}

void Generation::record(int first, int count) { std::fill_n(is_done_.begin() + first, count, 1); }

Bytes Generation::outcomes() const {
  ByteWriter writer;
  for (int trial = 0; trial < trials(); ++trial) {
    if (is_done_[trial] != 0)
      writer.put(trial)
          .put(changes_[trial])
          .put_array(std::span(successors_).subspan(trial * row_length_, row_length_));
  }
  return writer.take();
}

void Generation::record(ByteView outcomes) {
  for (ByteReader reader(outcomes); !reader.done();) {
    const int trial = reader.get<int>();
    changes_[trial] = reader.get<Value>();
    std::ranges::copy(reader.get_array<std::uint16_t>(), successors_of(trial).begin());
    is_done_[trial] = 1;
  }
}

// Of equal outcomes, the earliest trial's is kept.
void Generation::join_member(std::size_t member) {
  const Cuts& cuts = cuts_[member];
  std::vector<std::optional<int>> best(cuts.parts.size());
  for (int trial = cuts.first_trial; trial < cuts.end_trial; ++trial) {
    std::optional<int>& rival = best[trials_[trial].region - trials_[cuts.first_trial].region];
    if (is_done_[trial] != 0 && (!rival || changes_[trial] < changes_[*rival])) rival = trial;
  }
  Routes all = std::move(members_[member].routes);
  for (std::size_t index = 0; index < best.size(); ++index) {
    const std::optional<int> trial = best[index];
    if (!trial) continue;
    const Part& part = cuts.parts[index];
    const Region& region = cuts.regions[index];
    Routes routes = routes_of(region, &cuts.entries[region.first], successors_of(*trial).data());
    if (part.dissolved) {
      if (!has_succeeded(*prepared_, part, region.aim, all, routes)) continue;
      all[*part.dissolved].clear();
    }
    for (std::size_t route = 0; route < routes.size(); ++route)
      all[part.vehicles[route]] = std::move(routes[route]);
  }
  members_[member] = Solution(*prepared_, std::move(all));
}

std::int64_t Generation::join(int threads) {
  parallel_for(threads, std::ssize(members_),
               [&](std::int64_t member, int /*thread*/) { join_member(member); });
  if (trials_.empty()) return 0;
  return std::ranges::count(is_done_, 1) * trials_[0].annealing.rounds * trials_[0].annealing.width;
}

}  // namespace Atoll::vrp::rich
