// A region's routes as linked lists, with the loads and times that make an insertion's test constant. A route
// may be overloaded, but is never late.
#pragma once

#include <type_traits>

#include "kernels/vrp/region.hpp"

namespace Atoll::vrp {

// The route of a customer that has been taken out.
inline constexpr int kNoRoute = kMaxRoutes;

// Added to the cost of an insertion that is not allowed. It is more than any that is.
inline constexpr int kBarred = 6 * kMaxLeg;

ATOLL_HD int overload_of(int room) { return std::max(-room, 0); }

// What a customer asks for. Shared memory is scarce, so it has no times unless they count.
struct Demand {
  int demand;
};
template <bool kTimed>
using NeedsIf = std::conditional_t<kTimed, Needs, Demand>;

// From one state to another.
struct Change {
  Cost cost;
  Cost overload;
};

// All that a move changes. Links are short in a GPU's shared memory, and ints for a CPU's vectors.
template <class Link, bool kTimed>
struct alignas(16) RouteState {
  static constexpr int kTimes = kTimed ? kMaxPositions : 1;

  Link next[kMaxPositions];
  Link previous[kMaxNodes];
  Link route[kMaxPositions];
  Link size[kNoRoute + 1];
  int leg[kMaxPositions];  // to the next node; -kBarred if it is locked
  int room[kNoRoute + 1];
  int departure[kTimes];  // the earliest
  int due[kTimes];        // the latest arrival at the next node
};

template <class Team, class Link, bool kTimed>
ATOLL_HD void copy_state(const RouteState<Link, kTimed>& from, RouteState<Link, kTimed>& to) {
  Team::sync();
#ifdef __CUDA_ARCH__
  constexpr int kWords = sizeof(from) / sizeof(int4);
  ATOLL_UNROLL
  for (int first = 0; first < kWords; first += kWarpSize) {
    if (const int word = first + Team::lane(); word < kWords)
      reinterpret_cast<int4*>(&to)[word] = reinterpret_cast<const int4*>(&from)[word];
  }
#else
  to = from;
#endif
  Team::sync();
}

// Edits a state. One lane calls it, but for open(), which any lanes may call for different routes.
template <class Link, bool kTimed>
class RouteEditor {
 public:
  // `needs` is by customer.
  ATOLL_HD RouteEditor(const Region& region, const LegTable* tables, bool is_directed,
                       const NeedsIf<kTimed>* needs, RouteState<Link, kTimed>& state)
      : region_(region),
        leaving_(tables[0]),
        reaching_(tables[is_directed ? 1 : 0]),
        needs_(needs),
        state_(state),
        customers_(region.customers),
        positions_(region.positions()),
        surplus_routes_(region.surplus_routes) {}

  ATOLL_HD const RouteState<Link, kTimed>& state() const { return state_; }
  ATOLL_HD const NeedsIf<kTimed>& needs_of(int customer) const { return needs_[customer]; }
  ATOLL_HD int start(int route) const { return customers_ + route; }
  ATOLL_HD int end(int route) const { return positions_ + route; }
  // By node.
  ATOLL_HD const int* legs_from(int customer) const { return leaving_.rows[customer]; }
  ATOLL_HD const int* legs_to(int customer) const { return reaching_.rows[customer]; }
  ATOLL_HD int toll_of(int route) const { return route < surplus_routes_ ? kToll : 0; }

  // What this lane's edits have changed since it last asked. Insertions are left out, as their callers know.
  ATOLL_HD Change take_change() {
    const Change change = change_;
    change_ = {};
    return change;
  }

  // Sets up a route as the region has it.
  ATOLL_HD void open(int route) const {
    const RouteLimits limits = region_.limits[route];
    int room = limits.capacity;
    int size = 0;
    for (int node = start(route);; ++size) {
      const int next = region_.successors.of[node];
      state_.route[node] = route;
      link(node, next, region_.is_locked[node] ? -kBarred : leg_between(node, next));
      if (next >= customers_) break;
      room -= needs_[next].demand;
      node = next;
    }
    state_.room[route] = room;
    state_.size[route] = size;
    if constexpr (kTimed) {
      state_.departure[start(route)] = limits.leaves;
      retime(route, limits.arrives);
    }
  }

  // Takes out `count` customers from `first` on, and lists them. Returns false if the route is then late,
  // which takes legs that break the triangle inequality.
  ATOLL_HD bool remove(int first, int count, Link* removed) {
    const int before = state_.previous[first];
    const int route = state_.route[first];
    int saved = state_.leg[before];
    int freed = 0;
    int after = first;
    ATOLL_NO_UNROLL
    for (int index = 0; index < count; ++index) {
      removed[index] = after;
      saved += state_.leg[after];
      freed += needs_[after].demand;
      state_.route[after] = kNoRoute;
      after = state_.next[after];
    }
    const int leg = leg_between(before, after);
    link(before, after, leg);
    add_load(route, -freed);
    state_.size[route] -= count;
    change_.cost += leg - saved - count * toll_of(route);
    if constexpr (kTimed) {
      state_.due[before] = state_.due[removed[count - 1]];
      if (state_.departure[before] + leg > state_.due[before]) return false;
      update_times(before);
    }
    return true;
  }

  ATOLL_HD void insert(int customer, int before) const {
    const int after = state_.next[before];
    const int route = state_.route[before];
    const int in = legs_to(customer)[before];
    const int out = legs_from(customer)[after];
    link(before, customer, in);
    link(customer, after, out);
    state_.route[customer] = route;
    state_.room[route] -= needs_[customer].demand;
    ++state_.size[route];
    if constexpr (kTimed) {
      state_.departure[customer] = departure_after(before);
      state_.due[customer] = state_.due[before];
      update_times(customer);
    }
  }

  // Of the customers after a position, and of those up to it.
  ATOLL_HD int load_after(int position) const {
    int load = 0;
    for (int node = state_.next[position]; node < customers_; node = state_.next[node])
      load += needs_[node].demand;
    return load;
  }
  ATOLL_HD int load_until(int position) const {
    int load = 0;
    for (int node = position; node < customers_; node = state_.previous[node]) load += needs_[node].demand;
    return load;
  }

  // Whether the tail after the second position would be on time after the first.
  ATOLL_HD bool reaches_tail(int position, int other) const {
    const int first = state_.next[other];
    return !kTimed || first >= customers_ ||
           state_.departure[position] + leg_between(position, first) <= state_.due[other];
  }

  // Swaps the customers that follow two positions on different routes. Returns false if one is then late.
  ATOLL_HD bool swap_tails(int one, int other) {
    const int routes[] = {state_.route[one], state_.route[other]};
    const Tail of_one = detach_tail(one);
    const Tail of_other = detach_tail(other);
    attach_tail(one, routes[0], of_other);
    attach_tail(other, routes[1], of_one);
    if constexpr (kTimed) {
      return retime(routes[0], region_.limits[routes[0]].arrives) &&
             retime(routes[1], region_.limits[routes[1]].arrives);
    }
    return true;
  }

  // It takes a model with no times or one-way legs.
  ATOLL_HD void reverse(int route) {
    const int before = start(route);
    const int after = end(route);
    const int first = state_.next[before];
    const int last = state_.previous[after];
    if (first == after) return;
    const int in = leg_between(before, last);
    const int out = leg_between(first, after);
    change_.cost += in + out - state_.leg[before] - state_.leg[last];
    for (int node = first, behind = after, leg = out; node != after;) {
      const int next = state_.next[node];
      const int next_leg = state_.leg[node];
      link(node, behind, leg);
      behind = node;
      leg = next_leg;
      node = next;
    }
    link(before, last, in);
  }

 private:
  // Customers that are linked to each other, and to no route. There are none if `first` is an end.
  struct Tail {
    int first;
    int last;
  };

  // Leaves the position without a successor.
  ATOLL_HD Tail detach_tail(int position) {
    const int route = state_.route[position];
    const Tail tail{state_.next[position], state_.previous[end(route)]};
    change_.cost -= state_.leg[position] + (tail.first < customers_ ? state_.leg[tail.last] : 0);
    return tail;
  }

  ATOLL_HD void attach_tail(int position, int route, Tail tail) {
    if (tail.first >= customers_) return join(position, end(route));
    const int old_route = state_.route[tail.first];
    join(position, tail.first);
    join(tail.last, end(route));
    int load = 0;
    int size = 0;
    for (int node = tail.first; node < customers_; node = state_.next[node], ++size) {
      state_.route[node] = route;
      load += needs_[node].demand;
    }
    add_load(old_route, -load);
    add_load(route, load);
    state_.size[old_route] -= size;
    state_.size[route] += size;
    change_.cost += size * (toll_of(route) - toll_of(old_route));
  }

  ATOLL_HD int leg_between(int from, int to) const {
    if (from < customers_) return legs_from(from)[to];
    return to < customers_ ? legs_to(to)[from] : leaving_.of_empty_route[from - customers_];
  }

  ATOLL_HD void link(int from, int to, int leg) const {
    state_.next[from] = to;
    state_.previous[to] = from;
    state_.leg[from] = leg;
  }

  // Links them, and pays for the leg.
  ATOLL_HD void join(int from, int to) {
    link(from, to, leg_between(from, to));
    change_.cost += state_.leg[from];
  }

  ATOLL_HD void add_load(int route, int load) {
    const int room = state_.room[route];
    state_.room[route] = room - load;
    change_.overload += overload_of(room - load) - overload_of(room);
  }

  ATOLL_HD int travel_from(int position) const { return std::max(state_.leg[position], 0); }

  // From the customer that follows the position.
  ATOLL_HD int departure_after(int position) const {
    const Needs& needs = needs_[state_.next[position]];
    return std::max(state_.departure[position] + travel_from(position), needs.opens) + needs.service;
  }

  ATOLL_HD int due_before(int customer) const {
    const Needs& needs = needs_[customer];
    return std::min(state_.due[customer] - travel_from(customer) - needs.service, needs.closes);
  }

  // Sets all of a route's times. Returns false if it is late.
  ATOLL_HD bool retime(int route, int arrives) const {
    int node = start(route);
    for (int next = 0; (next = state_.next[node]) < customers_; node = next) {
      if (state_.departure[node] + travel_from(node) > needs_[next].closes) return false;
      state_.departure[next] = departure_after(node);
    }
    if (state_.departure[node] + state_.leg[node] > arrives) return false;
    for (state_.due[node] = arrives; node < customers_; node = state_.previous[node])
      state_.due[state_.previous[node]] = due_before(node);
    return true;
  }

  // Onwards and backwards from a position whose own times are right, as far as they change.
  ATOLL_HD void update_times(int position) const {
    for (int node = position, next = 0; (next = state_.next[node]) < customers_; node = next) {
      const int departure = departure_after(node);
      if (departure == state_.departure[next]) break;
      state_.departure[next] = departure;
    }
    for (int node = position; node < customers_; node = state_.previous[node]) {
      const int due = due_before(node);
      if (due == state_.due[state_.previous[node]]) break;
      state_.due[state_.previous[node]] = due;
    }
  }

  const Region& region_;
  const LegTable& leaving_;
  const LegTable& reaching_;
  const NeedsIf<kTimed>* needs_;
  RouteState<Link, kTimed>& state_;
  int customers_;
  int positions_;
  int surplus_routes_;
  Change change_{};
};

}  // namespace Atoll::vrp
