// The second half of a move. It puts each customer that has been taken out back where it costs least. The
// lanes share the scans, and the leader makes the edits.
#pragma once

#include "kernels/vrp/overload_price.hpp"
#include "kernels/vrp/ruin.hpp"

namespace Atoll::vrp {

template <class Team, class Link, bool kTimed>
class Recreate {
 public:
  // `surcharges` is scratch, with an item for each route and for kNoRoute.
  ATOLL_HD Recreate(const Region& region, const RouteEditor<Link, kTimed>& editor, int* surcharges)
      : editor_(editor),
        state_(editor.state()),
        surcharges_(surcharges),
        routes_(region.routes),
        positions_(region.positions()) {
    if (Team::is_leader()) surcharges[kNoRoute] = kBarred;
  }

  // Returns false as soon as a customer fits nowhere within what is left of the budget.
  ATOLL_HD bool apply(const Link* removed, int count, int budget, const OverloadPrice& overload,
                      Draws& draws) {
    const int order = draws.below(kTimed ? kOrdersWithWindows : kOrders);
    const std::uint32_t word = draws.bits();
    // A CPU's one lane holds them all. Spare lanes of a warp repeat the last.
    unsigned priorities[kMaxRemoved / Team::size()];
    const int held = Team::size() == 1 ? count : 1;
    for (int index = 0; index < held; ++index) {
      const int customer = removed[std::min(index + Team::lane(), count - 1)];
      priorities[index] = key_of(priority_of(customer, order, word), customer);
    }

    for (unsigned floor = 0; count > 0; --count, ++floor) {
      // Those below the floor have had their turn, and wrap round.
      unsigned least = kNoKey;
      for (int index = 0; index < held; ++index) least = std::min(least, priorities[index] - floor);
      floor += Team::least(least);
      const int customer = node_of(floor);
      const int limit = std::min(budget, int{kMaxPrice});
      const unsigned cheapest = find_position(customer, limit, overload);
      const int price = value_of(cheapest) - kMaxLeg;
      if (price > limit) return false;
      budget -= price;
      if (Team::is_leader()) editor_.insert(customer, node_of(cheapest));
      Team::sync();
    }
    return true;
  }

 private:
  // Of an insertion. One that is barred costs more, however much it saves on its legs.
  static constexpr int kMaxPrice = kBarred - 2 * kMaxLeg;
  static_assert(kMaxPrice >= kToll + 2 * kMaxLeg && 2 * kBarred + 3 * kMaxLeg <= kMaxKeyValue);

  // The chances of the orders are in proportion to their ranges.
  static constexpr int kByDemandFrom = 4;
  static constexpr int kFarthestFrom = 8;
  static constexpr int kNearestFrom = 10;
  static constexpr int kOrders = 11;
  static constexpr int kByOpeningFrom = 13;
  static constexpr int kByClosingFrom = 15;
  static constexpr int kOrdersWithWindows = 17;

  // Customers go back in the order of this, which is by chance, by demand, by distance or by their windows.
  ATOLL_HD int priority_of(int customer, int order, std::uint32_t word) const {
    const auto rising = [](int value) {
      return float_bits(static_cast<float>(std::max(value, 0))) >> kNodeBits;
    };
    const auto falling = [&](int value) { return kMaxKeyValue / 2 - rising(value); };
    const NeedsIf<kTimed>& needs = editor_.needs_of(customer);
    if (order < kByDemandFrom) return static_cast<int>(bits_for(customer, word) >> (kNodeBits + 1));
    if (order < kFarthestFrom) return falling(needs.demand);
    if constexpr (kTimed) {
      if (order >= kByClosingFrom) return falling(needs.closes);
      if (order >= kByOpeningFrom) return rising(needs.opens);
      if (order >= kOrders) return rising(needs.closes - needs.opens);
    }
    const int distance = editor_.legs_to(customer)[positions_ - 1];
    return order < kNearestFrom ? falling(distance) : rising(distance);
  }

  // All of an insertion's price that depends on the route alone: that of more overload, and the toll.
  ATOLL_HD void set_surcharges(int demand, int limit, const OverloadPrice& overload) {
    ATOLL_NO_UNROLL
    for (int route = Team::lane(); route < routes_; route += Team::size()) {
      const int lack = demand - state_.room[route];
      const auto excess = static_cast<float>(std::min(std::max(lack, 0), demand));
      const int surcharge =
          static_cast<int>(std::min(overload.price() * excess, float{kBarred})) + editor_.toll_of(route);
      const unsigned is_barred = unsigned{lack > overload.limit()} | unsigned{surcharge > std::max(limit, 0)};
      surcharges_[route] = is_barred != 0 ? kBarred : surcharge;
    }
    Team::sync();
  }

  // The key of the cheapest position, with kMaxLeg added to its price. If that is past the limit, it may be
  // any other key that is.
  ATOLL_HD unsigned find_position(int customer, int limit, const OverloadPrice& overload) {
    const NeedsIf<kTimed> needs = editor_.needs_of(customer);
    set_surcharges(needs.demand, limit, overload);
    const int* const legs_to = editor_.legs_to(customer);
    const int* const legs_from = editor_.legs_from(customer);
    unsigned cheapest = kNoKey;
    const auto consider = [&](int node) {
      const int in = legs_to[node];
      const int out = legs_from[state_.next[node]];
      const int price = in + out - state_.leg[node] + surcharges_[state_.route[node]];
      cheapest = std::min(cheapest, key_of(price + kMaxLeg, node) | no_key_if(is_late(needs, node, in, out)));
    };
    if constexpr (Team::size() == 1) {
      // A CPU's vector gathers are slow, and most positions fail on what takes none.
      RouteMask open;
      for (int route = 0; route < routes_; ++route) open.add_if(surcharges_[route] < kBarred, route);
      const auto is_promising = [&](int node) {
        const int in = legs_to[node];
        return open.has(state_.route[node]) & unsigned{in - state_.leg[node] <= limit} &
               unsigned{!is_late(needs, node, in, 0)};
      };
      sift(positions_, is_promising, consider);
    } else {
      scan<Team>(positions_, consider);
    }
    return Team::least(cheapest);
  }

  ATOLL_HD bool is_late([[maybe_unused]] const NeedsIf<kTimed>& needs, [[maybe_unused]] int position,
                        [[maybe_unused]] int in, [[maybe_unused]] int out) const {
    if constexpr (kTimed) {
      const int begins = std::max(state_.departure[position] + in, needs.opens);
      return std::max(begins - needs.closes, begins + needs.service + out - state_.due[position]) > 0;
    } else {
      return false;
    }
  }

  RouteEditor<Link, kTimed> editor_;
  const RouteState<Link, kTimed>& state_;
  int* surcharges_;
  int routes_;
  int positions_;
};

}  // namespace Atoll::vrp
