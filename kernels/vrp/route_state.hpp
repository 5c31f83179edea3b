// A region's routes as linked lists, with the loads and times that make an insertion's test constant.
#pragma once

#include <type_traits>

#include "kernels/vrp/region.hpp"

namespace Atoll::vrp {

// The route of a customer that has been taken out. It has no room.
inline constexpr int kNoRoute = kMaxRoutes;

// What each customer of a surplus route costs. It is more than any detour.
inline constexpr int kToll = 2 * kMaxLeg;

// What a customer asks for. Shared memory is scarce, so it has no times unless they count.
struct Demand {
  int demand;
};
template <bool kTimed>
using NeedsIf = std::conditional_t<kTimed, Needs, Demand>;

// All that an iteration changes. Links are short in a GPU's shared memory, and ints for a CPU's gathers.
template <class Link, bool kTimed>
struct alignas(16) RouteState {
  static constexpr int kTimes = kTimed ? kMaxPositions : 1;

  Link next[kMaxPositions];
  Link previous[kMaxNodes];
  Link route[kMaxPositions];
  Link size[kNoRoute + 1];
  int leg[kMaxPositions];  // to the next node
  int room[kNoRoute + 1];
  int departure[kTimes];  // the earliest
  int due[kTimes];        // the latest arrival at the next node
  Cost cost;              // relative to the first state
};

// Edits a state. One lane calls it, but for open(), which any lanes may call for different routes.
template <class Link, bool kTimed>
class RouteEditor {
 public:
  // `needs` is by customer.
  ATOLL_HD RouteEditor(const Model& model, const Region& region, const LegTable* tables,
                       const NeedsIf<kTimed>* needs, RouteState<Link, kTimed>& state)
      : legs_(model.legs),
        region_(region),
        leaving_(tables[0]),
        reaching_(tables[model.tables_per_region() - 1]),
        needs_(needs),
        state_(state),
        customers_(region.customers),
        surplus_routes_(region.surplus_routes) {}

  // By node.
  ATOLL_HD const int* legs_from(int customer) const { return leaving_.rows[customer]; }
  ATOLL_HD const int* legs_to(int customer) const { return reaching_.rows[customer]; }
  ATOLL_HD int toll_of(int route) const { return route < surplus_routes_ ? kToll : 0; }

  // Sets up a route as the region has it.
  ATOLL_HD void open(int route) const {
    const RouteLimits limits = region_.limits[route];
    int room = limits.capacity;
    int size = 0;
    int node = region_.start(route);
    if constexpr (kTimed) state_.departure[node] = limits.leaves;
    for (;; ++size) {
      const int next = region_.successors.of[node];
      state_.route[node] = route;
      link(node, next, leg_between(node, next));
      if (next >= customers_) break;
      if constexpr (kTimed) state_.departure[next] = departure_after(node);
      room -= needs_[next].demand;
      node = next;
    }
    state_.room[route] = room;
    state_.size[route] = size;
    if constexpr (kTimed) {
      for (state_.due[node] = limits.arrives; node < customers_; node = state_.previous[node])
        state_.due[state_.previous[node]] = due_before(node);
    }
  }

  // Takes out `count` customers from `first` on, and lists them. Returns false if the route is then late,
  // which takes legs that break the triangle inequality.
  ATOLL_HD bool remove(int first, int count, Link* removed) const {
    const int before = state_.previous[first];
    const int route = state_.route[first];
    int saved = state_.leg[before];
    int freed = 0;
    int after = first;
    for (int index = 0; index < count; ++index) {
      removed[index] = after;
      saved += state_.leg[after];
      freed += needs_[after].demand;
      state_.route[after] = kNoRoute;
      after = state_.next[after];
    }
    const int leg = leg_between(before, after);
    link(before, after, leg);
    state_.room[route] += freed;
    state_.size[route] -= count;
    state_.cost += leg - saved - count * toll_of(route);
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
    state_.cost += in + out - state_.leg[before] + toll_of(route);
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

 private:
  ATOLL_HD int leg_between(int from, int to) const {
    if (from < customers_) return legs_from(from)[to];
    return to < customers_ ? legs_to(to)[from] : legs_.cost(region_.place[from], region_.place[to]);
  }

  ATOLL_HD void link(int from, int to, int leg) const {
    state_.next[from] = to;
    state_.previous[to] = from;
    state_.leg[from] = leg;
  }

  // From the customer that follows the position.
  ATOLL_HD int departure_after(int position) const {
    const Needs& needs = needs_[state_.next[position]];
    return std::max(state_.departure[position] + state_.leg[position], needs.opens) + needs.service;
  }

  ATOLL_HD int due_before(int customer) const {
    const Needs& needs = needs_[customer];
    return std::min(state_.due[customer] - state_.leg[customer] - needs.service, needs.closes);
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

  const Legs& legs_;
  const Region& region_;
  const LegTable& leaving_;
  const LegTable& reaching_;
  const NeedsIf<kTimed>* needs_;
  RouteState<Link, kTimed>& state_;
  int customers_;
  int surplus_routes_;
};

}  // namespace Atoll::vrp
