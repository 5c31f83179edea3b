// The state that a trial has reached, which all teams of its crew share, and the moves that they propose for
// it.
#pragma once

#include "kernels/vrp/route_state.hpp"
#include "kernels/vrp/scans.hpp"

namespace Atoll::vrp {

struct RouteSet {
  static constexpr int kWordBits = 32;
  unsigned words[3];
  static_assert(kMaxRoutes <= 3 * kWordBits);

  ATOLL_HD bool has(int route) const { return (words[route / kWordBits] >> route % kWordBits & 1) != 0; }
  ATOLL_HD bool meets(const RouteSet& other) const {
    return ((words[0] & other.words[0]) | (words[1] & other.words[1]) | (words[2] & other.words[2])) != 0;
  }
};

// One team calls each member. It has no constructor, as it lies in shared memory.
template <class Team, class Link, bool kTimed>
struct Board {
  using State = RouteState<Link, kTimed>;

  State state;
  NeedsIf<kTimed> needs[kMaxPositions];
  RouteSet changed[kMaxWidth];  // by each move of the round
  Change total;                 // since the first state
  int moves_made;

  ATOLL_HD void set_up(const Region& region, const LegTable* tables, bool is_directed) {
    for (int customer = Team::lane(); customer < region.customers; customer += Team::size()) {
      if constexpr (kTimed) {
        needs[customer] = region.needs[customer];
      } else {
        needs[customer] = {region.needs[customer].demand};
      }
    }
    for (int node = region.positions() + Team::lane(); node < kMaxPositions; node += Team::size()) {
      state.route[node] = kNoRoute;
      state.next[node] = state.leg[node] = 0;
      if constexpr (kTimed) state.departure[node] = state.due[node] = 0;
    }
    if (Team::is_leader()) {
      total = {};
      moves_made = 0;
    }
    Team::sync();
    const RouteEditor<Link, kTimed> editor(region, tables, is_directed, needs, state);
    for (int route = Team::lane(); route < region.routes; route += Team::size()) editor.open(route);
    Team::sync();
  }

  // Notes the routes in which the move's result differs from its start. One that is rejected has no result.
  ATOLL_HD void propose(int move, const State& start, const State* result, int positions) {
    RouteSet& routes = changed[move];
    if (Team::is_leader()) routes = {};
    if (result == nullptr) return;
    // Most accepted moves have put everything back.
    unsigned differences = 0;
    scan<Team>(positions, [&](int node) { differences |= result->next[node] ^ start.next[node]; });
    if (!Team::any(differences != 0)) return;
    ATOLL_NO_UNROLL
    for (int node = Team::lane(); node < positions; node += Team::size()) {
      if (result->next[node] == start.next[node]) continue;
      const int route = result->route[node];
      Team::atomic_or(routes.words[route / RouteSet::kWordBits], 1U << route % RouteSet::kWordBits);
    }
  }

  // Whether the move changes some routes, and no earlier one of the round would change any of those.
  ATOLL_HD bool is_unopposed(int move) const {
    const RouteSet mine = changed[move];
    if (!mine.meets(mine)) return false;
    bool is_opposed = false;
    ATOLL_NO_UNROLL
    for (int earlier = Team::lane(); earlier < move; earlier += Team::size())
      is_opposed |= changed[earlier].meets(mine);
    return !Team::any(is_opposed);
  }

  // Takes over the routes that the move has changed. Teams may do so at once for moves that are unopposed.
  ATOLL_HD void make(int move, const State& result, const Region& region) {
    const RouteSet& routes = changed[move];
    Change change{};
    ATOLL_NO_UNROLL
    for (int node = Team::lane(); node < region.positions(); node += Team::size()) {
      if (!routes.has(result.route[node])) continue;
      change.cost += result.leg[node] - state.leg[node];
      state.next[node] = result.next[node];
      state.previous[result.next[node]] = node;
      state.route[node] = result.route[node];
      state.leg[node] = result.leg[node];
      if constexpr (kTimed) {
        state.departure[node] = result.departure[node];
        state.due[node] = result.due[node];
      }
    }
    ATOLL_NO_UNROLL
    for (int route = Team::lane(); route < region.routes; route += Team::size()) {
      if (!routes.has(route)) continue;
      if (route < region.surplus_routes)
        change.cost += Cost{kToll} * (result.size[route] - state.size[route]);
      change.overload += overload_of(result.room[route]) - overload_of(state.room[route]);
      state.size[route] = result.size[route];
      state.room[route] = result.room[route];
    }
    change = Team::reduce(change, [](Change one, Change other) {
      return Change{one.cost + other.cost, one.overload + other.overload};
    });
    if (!Team::is_leader()) return;
    Team::atomic_add(total.cost, change.cost);
    Team::atomic_add(total.overload, change.overload);
    Team::atomic_add(moves_made, 1);
  }

  ATOLL_HD void report(Outcome& outcome) const {
    for (int node = Team::lane(); node < kMaxPositions; node += Team::size())
      outcome.successors.of[node] = state.next[node];
    if (Team::is_leader()) outcome.change = total.cost;
  }
};

}  // namespace Atoll::vrp
