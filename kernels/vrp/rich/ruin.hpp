// The first half of a move. It takes strings of stops out of a few neighbouring routes, and lists them with
// some nearby orders that were left out. It may then swap two of those routes' tails, turn a part of one
// round, or give one another vehicle. The lanes share the scans, and the leader makes the edits.
#pragma once

#include "kernels/vrp/draws.hpp"
#include "kernels/vrp/rich/editor.hpp"

namespace Atoll::vrp::rich {

inline constexpr int kMaxListed = kWarpSize;

using RouteSet = std::uint64_t;
static_assert(kMaxRoutes <= 64);
ATOLL_HD RouteSet only(int route) { return RouteSet{1} << route; }

struct Ruins {
  int orders = 0;     // that are listed; none if the move has failed
  int newcomers = 0;  // the first of them, which were left out before
  Cost change = 0;    // in the routes' prices
};

template <class Team, int kBreaks>
class Ruin : RouteEditor<kBreaks> {
  using Editor = RouteEditor<kBreaks>;
  using Editor::is_end, Editor::is_stop, Editor::link, Editor::model, Editor::next, Editor::node,
      Editor::start, Editor::totals, Editor::vehicle;

 public:
  // `listed` has room for kMaxListed orders, each as its first node.
  ATOLL_HD Ruin(const RouteView<kBreaks>& view, std::uint16_t* listed) : Editor(view), listed_(listed) {}

  ATOLL_HD static int longest_string(int stops, int routes) {
    return std::max(std::min(stops / std::max(routes, 1) + 1, int{kLongestString}), 2);
  }

  // `sizes` says how much is taken out. It is the same for all moves of a round, so that they take about as
  // long.
  ATOLL_HD Ruins apply(int longest, int left_out, Draws sizes, Draws& draws) {
    // So that about kMeanRemoved stops are taken out.
    int strings = 1 + sizes.below(4 * kMeanRemoved - 1 - longest) / (1 + longest);
    int centre = draws.below(this->stops());
    if (left_out > 0 && sizes.below(100) < kPercentWithNewcomers) {
      list_newcomers(centre, 1 + sizes.below(std::min(left_out, int{kMaxNewcomers})), draws.bits());
      if (ruins_.orders > 0 && draws.below(2) == 0) centre = listed_[0];
      if (sizes.below(4) == 0) strings = sizes.below(2);
    }
    const int variant = sizes.below(100);
    if (variant < kPercentOfSwaps) strings = std::max(strings, 2);

    RouteSet ruined = 0;
    RouteSet spent = 0;
    int gaps[2] = {kNoNode, kNoNode};
    for (int string = 0; string < strings && ruins_.orders + longest <= kMaxListed; ++string) {
      const int nearest = find_nearest(centre, spent);
      if (nearest == kNoNode) break;
      const int route = link(nearest).route;
      ruined |= only(route);
      if (totals(route).usage.stops < kLongRoute) spent |= only(route);
      const int gap = remove_string(nearest, longest, sizes, draws);
      if (string == 0) gaps[0] = gap;
      if (string == 1) gaps[1] = gap;
    }
    // The leader alone draws from here on.
    const Draws own(draws.bits());
    if (Team::is_leader() && !mend(ruined, variant, gaps[0], gaps[1], own)) ruins_.orders = 0;
    return Team::broadcast(ruins_);
  }

 private:
  static constexpr int kMeanRemoved = 11;
  static constexpr int kLongestString = 10;
  // One with so many stops is its own neighbour, and may give several strings.
  static constexpr int kLongRoute = 40;
  static constexpr int kMaxNewcomers = 16;
  static constexpr int kPercentWithNewcomers = 70;
  // Most of these attempts end at the loads or the times, and cost little.
  static constexpr int kPercentOfSwaps = 50;
  static constexpr int kPercentOfNewVehicles = 15;
  static constexpr int kStringsPerWholeRoute = 25;

  // The stop whose key is least, or kNoNode. A key is a float from 0, or else the stop does not count.
  template <class KeyOf>
  ATOLL_HD int least_stop(const KeyOf& key_of) const {
    constexpr unsigned kNoKey = ~0U;
    unsigned least = kNoKey;
    for (int stop = Team::lane(); stop < this->stops(); stop += Team::size()) {
      const float key = key_of(stop);
      const unsigned packed = (static_cast<unsigned>(float_bits(key)) << 1 & ~unsigned{kNoNode}) | stop;
      least = std::min(least, key < 0 ? kNoKey : packed);
    }
    return static_cast<int>(Team::least(least) & kNoNode);
  }

  ATOLL_HD const int* legs_from(int stop) const {
    return model().row(vehicle(0).profile.guide, node(stop).place);
  }

  // On a route that is not spent. The centre comes before stops at its own place.
  ATOLL_HD int find_nearest(int centre, RouteSet spent) const {
    if (spent == 0 && !this->is_out(centre) && !node(centre).is_locked) return centre;
    const int* const legs = legs_from(centre);
    return least_stop([&](int stop) {
      const int route = link(stop).route;
      const auto distance = static_cast<float>(legs[node(stop).place]);
      return route == kOut || (spent & only(route % kMaxRoutes)) != 0 || node(stop).is_locked ? -1 : distance;
    });
  }

  // Distances are blurred, so that the same ones do not always come together.
  ATOLL_HD void list_newcomers(int centre, int count, std::uint32_t word) {
    constexpr int kListed = kOut + 1;
    const int* const legs = legs_from(centre);
    for (; ruins_.orders < count; ++ruins_.orders) {
      const int nearest = least_stop([&](int stop) {
        if (!this->is_out(stop) || node(stop).kind == Kind::kDelivery) return -1.0F;
        return static_cast<float>(legs[node(stop).place] + 1) *
               (0x1p31F + static_cast<float>(bits_for(stop, word)));
      });
      if (nearest == kNoNode) break;
      if (Team::is_leader()) link(listed_[ruins_.orders] = nearest).route = kListed;
      Team::sync();
    }
    ruins_.newcomers = ruins_.orders;
    for (int index = Team::lane(); index < ruins_.orders; index += Team::size())
      link(listed_[index]).route = kOut;
    Team::sync();
  }

  // The string holds the stop. Half of the strings spare some nodes in their middle, and half take reloads
  // too. Returns the node before it.
  ATOLL_HD int remove_string(int stop, int longest, Draws& sizes, Draws& draws) {
    constexpr float kMeanSpared = 10;
    const Usage& usage = totals(link(stop).route).usage;
    const int size = usage.stops + usage.reloads;
    const bool is_whole = sizes.below(kStringsPerWholeRoute) == 0 && ruins_.orders + size <= kMaxListed;
    const int drawn = 1 + sizes.below(std::min(size, longest));
    const int length = is_whole ? size : drawn;
    const bool is_split = length > 1 && length < size && draws.below(2) == 0;
    const int spared =
        is_split ? std::min(size - length, 1 + static_cast<int>(kMeanSpared * draws.exponential())) : 0;
    const int head = is_split ? 1 + draws.below(length - 1) : length;
    const int offset = draws.below(length + spared);
    const bool takes_reloads = draws.below(2) == 0;
    Team::sync();

    int gap = 0;
    if (Team::is_leader()) {
      gap = before_span(stop, offset, length + spared);
      // Shipments' other ends go afterwards, since they may lie in the span.
      const int first = ruins_.orders;
      for (int index = 0, at = next(gap); index < length + spared; ++index, at = next(at)) {
        if ((index >= head && index < head + spared) || node(at).is_locked || !(is_stop(at) || takes_reloads))
          continue;
        const Kind kind = node(at).kind;
        if (kind == Kind::kJob || kind == Kind::kPickup) listed_[ruins_.orders++] = at;
        if (kind == Kind::kDelivery && !this->is_out(at - 1)) listed_[ruins_.orders++] = at - 1;
        this->take_out(at);
      }
      for (int index = first; model().has_pickups && index < ruins_.orders; ++index) {
        const int order = listed_[index];
        const int rest = this->is_out(order) ? order + 1 : order;
        if (node(order).kind == Kind::kPickup && !this->is_out(rest)) this->take_out(rest);
      }
    }
    ruins_.orders = Team::broadcast(ruins_.orders);
    return gap;
  }

  // Of so many nodes in a row, `offset` of them before the stop unless the route's ends shift them.
  ATOLL_HD int before_span(int stop, int offset, int length) const {
    int first = stop;
    int held = 1;
    const auto extend_back_to = [&](int wanted) {
      for (; held < wanted && !this->is_start(link(first).previous); ++held) first = link(first).previous;
    };
    extend_back_to(offset + 1);
    for (int last = stop; held < length && !is_end(next(last)); ++held) last = next(last);
    extend_back_to(length);
    return link(first).previous;
  }

  // Refreshes the routes, makes the variant's exchange if there seems to be room, and refreshes those again.
  // Returns false if a route breaks a limit, as it may after a removal where legs break the triangle
  // inequality.
  ATOLL_HD bool mend(RouteSet routes, int variant, int one, int other, Draws draws) {
    ATOLL_NO_UNROLL
    for (bool has_exchanged = false;; has_exchanged = true) {
      for (; routes != 0; routes &= routes - 1) {
        const auto low = static_cast<unsigned>(routes);
        const int route =
            low != 0 ? lowest_set_bit(low) : 32 + lowest_set_bit(static_cast<unsigned>(routes >> 32));
        this->drop_empty_trips(route);
        if (!this->refresh(route, ruins_.change)) return false;
      }
      if (has_exchanged || variant >= kPercentOfSwaps + kPercentOfNewVehicles || one == kNoNode ||
          this->is_out(one))
        return true;
      if (variant >= kPercentOfSwaps) {
        const bool takes_neighbour = other != kNoNode && !this->is_out(other) && draws.below(2) == 0;
        other = start(takes_neighbour ? link(other).route : draws.below(this->routes()));
        // An idle vehicle may take just the tail.
        if (!is_end(next(other)) || draws.below(4) > 0) {
          one = start(link(one).route);
          if (vehicle(link(one).route).index == vehicle(link(other).route).index) return true;
        }
      }
      if (other == kNoNode || this->is_out(other)) return true;
      const int first_route = link(one).route;
      const int second_route = link(other).route;
      if (!(first_route == second_route ? turn_between(one, other) : swap_tails(one, other))) return true;
      routes = only(first_route) | only(second_route);
      ATOLL_NO_UNROLL
      for (int side = first_route == second_route ? 1 : 0; side < 2; ++side) {
        if (!this->adopt(side == 0 ? first_route : second_route)) return false;
      }
    }
  }

  // Whether the nodes after the second position seem to fit after the first.
  ATOLL_HD bool may_take_tail(int position, int other) const {
    const VehicleType& type = vehicle(link(position).route);
    const int first = next(other);
    if (model().is_timed && !is_end(first) && !(this->is_start(position) && this->is_start(other))) {
      const Usage visit = this->usage_of(type, position, first);
      if (link(position).departure.after[0] + visit.workload() > link(first).due.after[kBreaks]) return false;
    }
    ATOLL_NO_UNROLL
    for (int dimension = 0; dimension < model().dimensions; ++dimension) {
      const int kept =
          this->loads(this->head_of(position))[dimension] - deliveries_after(position, dimension);
      if (kept + deliveries_after(other, dimension) > type.capacity[dimension]) return false;
    }
    return true;
  }

  // Of the jobs, up to the end of the trip.
  ATOLL_HD int deliveries_after(int position, int dimension) const {
    int load = 0;
    for (int stop = next(position); is_stop(stop); stop = next(stop))
      load += node(stop).kind == Kind::kJob ? this->amount(stop, dimension).delivery : 0;
    return load;
  }

  // These two change only the successors. They return false, and change nothing, where that looks hopeless.
  ATOLL_HD bool swap_tails(int one, int other) const {
    ATOLL_NO_UNROLL
    for (int side = 0; side < 2; ++side) {
      if (!may_take_tail(side == 0 ? one : other, side == 0 ? other : one)) return false;
    }
    for (int side = 0; side < 2; ++side) {
      for (int at = next(side == 0 ? one : other); !is_end(at); at = next(at)) {
        if (node(at).is_locked) return false;
      }
    }
    exchange(link(one).next, link(other).next);
    return true;
  }

  // Turns round the jobs between two gaps of a route, unless one of them has a window.
  ATOLL_HD bool turn_between(int one, int other) const {
    if (!leads_to(one, other)) exchange(one, other);
    if (one == other || !leads_to(one, other)) return false;
    int behind = next(other);
    for (int at = next(one); behind != other;) {
      const int ahead = next(at);
      link(at).next = behind;
      behind = at;
      at = ahead;
    }
    link(one).next = other;
    return true;
  }

  // Through jobs that may go in any order.
  ATOLL_HD bool leads_to(int from, int to) const {
    while (from != to) {
      const Node& stop = node(from = next(from));
      if (stop.kind != Kind::kJob || stop.is_locked || stop.windows.opens > 0 ||
          stop.windows.closes < vehicle(link(from).route).arrives)
        return false;
    }
    return true;
  }

  std::uint16_t* listed_;
  Ruins ruins_;
};

}  // namespace Atoll::vrp::rich
