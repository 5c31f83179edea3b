// Edits a state. An edit changes the links and the totals, and refresh() then sets the labels. That alone
// decides whether a route keeps its limits: the tests before an edit only spare it hopeless cases.
#pragma once

#include "kernels/vrp/rich/state.hpp"

namespace Atoll::vrp::rich {

// One lane calls it, or several for different routes.
template <int kBreaks>
class RouteEditor : public RouteView<kBreaks> {
  using View = RouteView<kBreaks>;

 public:
  using View::end, View::is_end, View::is_start, View::is_stop, View::link, View::loads, View::model,
      View::next, View::node, View::start, View::totals, View::vehicle;

  ATOLL_HD explicit RouteEditor(const View& view) : View(view) {}

  // Sets up a route whose successors are in place, which may have been on other vehicles. Returns false if
  // this one may not serve them.
  ATOLL_HD bool adopt(int route) const {
    totals(route).usage = {};
    for (int dimension = 0; dimension < model().dimensions; ++dimension) loads(start(route))[dimension] = 0;
    bool is_allowed = true;
    int from = start(route);
    link(from).route = route;
    for (; !is_end(next(from)); from = next(from)) {
      const int to = next(from);
      is_allowed &= model().may_serve(vehicle(route), node(to).stop);
      join(route, from, to);
      add_delivery(route, to, 1);
    }
    join(route, from, end(route));
    return is_allowed;
  }

  ATOLL_HD void put_in(int added, int position) const {
    const int route = link(position).route;
    const int after = next(position);
    cut(route, position);
    join(route, position, added);
    join(route, added, after);
    add_delivery(route, added, 1);
  }

  ATOLL_HD void take_out(int taken) const {
    const int route = link(taken).route;
    const int before = link(taken).previous;
    cut(route, before);
    cut(route, taken);
    join(route, before, next(taken));
    add_delivery(route, taken, -1);
    link(taken).route = kOut;
  }

  // Takes out the reloads that have no stop before or after them.
  ATOLL_HD void drop_empty_trips(int route) const {
    for (int at = next(start(route)); model().has_reloads && !is_end(at); at = next(at)) {
      if (!is_stop(at) && !(is_stop(link(at).previous) && is_stop(next(at)))) take_out(at);
    }
  }

  // Sets a route's labels and price, and adds the rise in that to `change`. Returns false if it breaks a
  // limit. If all that has happened is that two nodes, or one twice named, were put in, naming them spares
  // most of the work.
  ATOLL_HD bool refresh(int route, Cost& change, int first = kNoNode, int last = kNoNode) const {
    RouteTotals& sums = totals(route);
    const Cost price = vehicle(route).tariff.price(sums.usage);
    change += price - sums.price;
    sums.price = price;
    if (sums.usage.stops > 0 && !vehicle(route).allows(sums.usage)) return false;
    const bool is_one_job =
        first == last && first != kNoNode && !model().has_reloads && !model().has_releases;
    if (!(!model().follows_trips() ? holds(route, start(route))
          : is_one_job             ? add_loads(route, first)
                                   : relabel_trips(route)))
      return false;
    return !model().is_timed || retime(route, model().has_releases ? kNoNode : first, last);
  }

 private:
  ATOLL_HD void cut(int route, int position) const {
    totals(route).usage.add(this->usage_after(position), -1);
  }

  ATOLL_HD void join(int route, int from, int to) const {
    const Usage usage = this->usage_of(vehicle(route), from, to);
    const bool stays = is_start(from) && is_end(to);
    link(from).guide =
        stays ? 0 : model().row(vehicle(route).profile.guide, node(from).place)[node(to).place];
    link(from).next = to;
    link(from).travel = static_cast<int>(usage.travel);
    link(to).previous = from;
    link(to).route = route;
    link(to).work = static_cast<int>(usage.work);
    totals(route).usage.add(usage);
  }

  // Any two routes' loads fit an int, and so do one's and a stop's.
  ATOLL_HD void add_delivery(int route, int stop, int sign) const {
    if (model().follows_trips()) return;
    ATOLL_NO_UNROLL
    for (int dimension = 0; dimension < model().dimensions; ++dimension)
      loads(start(route))[dimension] += sign * this->amount(stop, dimension).delivery;
  }

  ATOLL_HD bool holds(int route, int position) const {
    bool is_within = true;
    ATOLL_NO_UNROLL
    for (int dimension = 0; dimension < model().dimensions; ++dimension)
      is_within &= loads(position)[dimension] <= vehicle(route).capacity[dimension];
    return is_within;
  }

  // Of a job that has been put into a route of one trip.
  ATOLL_HD bool add_loads(int route, int job) const {
    link(start(route)).trip = link(end(route)).previous;
    int excess = 0;
    ATOLL_NO_UNROLL
    for (int dimension = 0; dimension < model().dimensions; ++dimension) {
      const Amount amount = this->amount(job, dimension);
      loads(job)[dimension] = loads(link(job).previous)[dimension];
      int peak = 0;
      for (int at = job; amount.delivery > 0 && !is_start(at);) {
        at = link(at).previous;
        peak = std::max(peak, loads(at)[dimension] += amount.delivery);
      }
      for (int at = job; amount.pickup > 0 && !is_end(at); at = next(at))
        peak = std::max(peak, loads(at)[dimension] += amount.pickup);
      excess = std::max(excess, peak - vehicle(route).capacity[dimension]);
    }
    return excess == 0;
  }

  // A trip sets out with its jobs' deliveries and leaves their pickups at its end. Shipments stay aboard.
  ATOLL_HD bool relabel_trips(int route) const {
    for (int head = start(route); !is_end(head);) {
      int ready = 0;
      int last = head;
      for (int stop = next(head); is_stop(stop); stop = next(stop)) {
        if (node(stop).kind == Kind::kPickup && link(stop + 1).route != route) return false;
        link(stop).trip = head;
        ready = std::max(ready, node(stop).release);
        last = stop;
      }
      link(head).trip = last;
      if (model().has_releases) loads(head)[model().dimensions] = ready;
      head = next(last);
    }
    ATOLL_NO_UNROLL
    for (int dimension = 0; dimension < model().dimensions; ++dimension) {
      if (!relabel_loads(route, dimension)) return false;
    }
    return true;
  }

  ATOLL_HD bool relabel_loads(int route, int dimension) const {
    const int capacity = vehicle(route).capacity[dimension];
    int shipped = 0;
    for (int head = start(route); !is_end(head); head = next(link(head).trip)) {
      int load = shipped;
      for (int stop = next(head); is_stop(stop) && load <= capacity; stop = next(stop))
        load += node(stop).kind == Kind::kJob ? this->amount(stop, dimension).delivery : 0;
      loads(head)[dimension] = load;
      for (int stop = next(head); is_stop(stop) && load <= capacity; stop = next(stop)) {
        const Amount amount = this->amount(stop, dimension);
        load += amount.pickup - amount.delivery;
        shipped += node(stop).kind == Kind::kJob ? 0 : amount.pickup - amount.delivery;
        loads(stop)[dimension] = load;
      }
      if (load > capacity) return false;
    }
    return true;
  }

  // A limit on the duration moves the start later until the route fits it, and the end's due time earlier.
  ATOLL_HD bool retime(int route, int first, int last) const {
    const VehicleType& type = vehicle(route);
    Link<kBreaks>& head = link(start(route));
    Link<kBreaks>& tail = link(end(route));
    const bool is_whole = first == kNoNode;
    if (is_whole) {
      head.departure = Times<kBreaks>::at_start(std::max(type.leaves, this->ready_at(start(route))));
      tail.due = Times<kBreaks>::at_end(type.arrives);
    }
    if (this->is_idle(route)) return true;

    int from = is_whole ? start(route) : link(first).previous;
    for (int through = is_whole ? end(route) : last;; from = through = start(route)) {
      set_departures(type, from, through);
      const int arrives = tail.departure.after[kBreaks];
      if (arrives > type.arrives) return false;
      if (arrives - head.departure.after[0] <= type.max_duration) break;
      head.departure.after[0] = arrives - type.max_duration;
    }
    from = is_whole ? end(route) : next(last);
    for (int through = is_whole ? start(route) : first;; from = through = end(route)) {
      set_dues(type, from, through);
      const int due = head.due.after[0] + type.max_duration;
      if (tail.due.after[kBreaks] <= due || through == end(route)) return true;
      tail.due.after[kBreaks] = due;
    }
  }

  // Of the nodes after `from`: up to `through`, and then as far as they change.
  ATOLL_HD void set_departures(const VehicleType& type, int from, int through) const {
    Times<kBreaks> times = link(from).departure;
    for (bool is_past = false; !is_end(from);) {
      is_past |= from == through;
      const int to = next(from);
      times = departures_after(model(), type, times, this->visit_after(from), this->ready_at(to));
      if (is_past && times == link(to).departure) return;
      link(to).departure = times;
      from = to;
    }
  }

  // Likewise of those before it.
  ATOLL_HD void set_dues(const VehicleType& type, int from, int through) const {
    Times<kBreaks> times = link(from).due;
    for (bool is_past = false; is_end(from) || !is_start(from);) {
      is_past |= from == through;
      from = link(from).previous;
      times = dues_before(model(), type, times, this->visit_after(from));
      if (is_past && times == link(from).due) return;
      link(from).due = times;
    }
  }
};

}  // namespace Atoll::vrp::rich
