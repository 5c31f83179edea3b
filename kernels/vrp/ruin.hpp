// The first half of a move, after Christiaens and Vanden Berghe's slack induction by string removals. It
// takes strings of customers out of a few neighbouring routes, and may swap two of those routes' tails at the
// gaps. The lanes share the scans, and the leader makes the edits.
#pragma once

#include "kernels/vrp/draws.hpp"
#include "kernels/vrp/route_state.hpp"
#include "kernels/vrp/scans.hpp"

namespace Atoll::vrp {

inline constexpr int kMaxRemoved = kWarpSize;

template <class Team, class Link, bool kTimed>
class Ruin {
 public:
  // `removed` has room for kMaxRemoved customers.
  ATOLL_HD Ruin(const Region& region, bool is_directed, const RouteEditor<Link, kTimed>& editor,
                Link* removed)
      : region_(region),
        editor_(editor),
        state_(editor.state()),
        removed_(removed),
        movable_(region.movable),
        is_reversible_(!kTimed && !is_directed),
        longest_string_(
            std::max(std::min(2 * region.customers / (3 * region.routes) + 1, int{kLongestString}), 2)) {}

  // So that about kMeanRemoved customers are taken out.
  ATOLL_HD int draw_strings(Draws draws) const {
    return 1 + draws.below(4 * kMeanRemoved - 1 - longest_string_) / (1 + longest_string_);
  }

  // What the latest ruin has changed. Only the leader knows.
  ATOLL_HD Change take_change() { return editor_.take_change(); }

  // Returns how many customers are out, or 0 if the move has failed.
  ATOLL_HD int apply(int strings, Draws& draws) {
    const int centre = draw_centre(draws);
    const bool swaps = draws.below(100) < kPercentOfSwaps;
    if (swaps) strings = std::max(strings, 2);
    RouteMask ruined;
    int count = 0;
    int first_gap = 0;
    for (int string = 0; string < strings && count + longest_string_ <= kMaxRemoved; ++string) {
      const unsigned nearest = string == 0 ? key_of(0, centre) : find_nearest(centre, ruined);
      if (nearest == kNoKey) break;
      ruined.add_if(true, state_.route[node_of(nearest)]);
      const int length = remove_string(node_of(nearest), draws, removed_ + count);
      if (length == 0) return 0;
      const int gap = state_.previous[removed_[count]];
      count += length;
      if (string == 0) first_gap = gap;
      if (string == 1 && swaps && !swap_tails(first_gap, gap, draws.below(2) == 0)) return 0;
    }
    return count;
  }

 private:
  static constexpr int kMeanRemoved = 11;
  static constexpr int kLongestString = 10;
  // Most of these attempts end at the loads or the times, and cost little.
  static constexpr int kPercentOfSwaps = 80;

  // Half of the time it is on a surplus route, if one has a customer.
  ATOLL_HD int draw_centre(Draws& draws) const {
    if (editor_.toll_of(0) > 0 && draws.below(2) == 0) {
      const int route = draws.below(region_.surplus_routes);
      int node = state_.next[editor_.start(route)];
      for (int steps = draws.below(state_.size[route]); steps > 0; --steps) node = state_.next[node];
      if (node < movable_) return node;
    }
    return draws.below(movable_);
  }

  // The key of the nearest movable customer on any other route.
  ATOLL_HD unsigned find_nearest(int centre, RouteMask ruined) const {
    const int* const distances = editor_.legs_from(centre);
    unsigned nearest = kNoKey;
    scan<Team>(movable_, [&](int node) {
      const int route = state_.route[node];
      const unsigned excluded =
          -ruined.has(route) | no_key_if(route == kNoRoute) | no_key_if(node >= movable_);
      nearest = std::min(nearest, key_of(distances[node], node) | excluded);
    });
    return Team::least(nearest);
  }

  // The string holds the customer. Half of the strings spare some customers in their middle. Returns its
  // length, or 0 if the move has failed.
  ATOLL_HD int remove_string(int customer, Draws& draws, Link* removed) {
    constexpr float kMeanSpared = 10;
    const int size = state_.size[state_.route[customer]];
    const int length = 1 + draws.below(std::min(size, longest_string_));
    const bool is_split = length > 1 && length < size && draws.below(2) == 0;
    const int spared =
        is_split ? std::min(size - length, 1 + static_cast<int>(kMeanSpared * draws.exponential())) : 0;
    const int head = is_split ? 1 + draws.below(length - 1) : length;
    const int offset = draws.below(length + spared);
    Team::sync();

    int taken = 0;
    if (Team::is_leader()) {
      const Span span = span_around(customer, offset, length + spared);
      taken = std::min(length, span.length);
      if (!remove_ends(span, span.length > taken ? head : taken, taken, removed)) taken = 0;
    }
    return Team::broadcast(taken);
  }

  // Movable customers in a row.
  struct Span {
    int first;
    int length;
  };

  // The route's ends and its pinned customers may shift it, or cut it short.
  ATOLL_HD Span span_around(int customer, int offset, int length) const {
    Span span{customer, 1};
    const auto extend_back_to = [&](int wanted) {
      for (; span.length < wanted && state_.previous[span.first] < movable_; ++span.length)
        span.first = state_.previous[span.first];
    };
    extend_back_to(offset + 1);
    for (int last = customer; span.length < length && state_.next[last] < movable_; ++span.length)
      last = state_.next[last];
    extend_back_to(length);
    return span;
  }

  // Takes out `head` customers at its front, and the rest of `count` at its back. Returns false if the route
  // is then late.
  ATOLL_HD bool remove_ends(Span span, int head, int count, Link* removed) {
    int rest = state_.previous[span.first];
    if (!editor_.remove(span.first, head, removed)) return false;
    if (head == count) return true;
    ATOLL_NO_UNROLL
    for (int step = count; step <= span.length; ++step) rest = state_.next[rest];
    return editor_.remove(rest, count - head, removed + head);
  }

  // At two gaps, if the loads and times allow it. Where routes are as good backwards, the second may first be
  // turned round. Returns false if the move has failed.
  ATOLL_HD bool swap_tails(int one, int other, bool prefers_turn) {
    Team::sync();
    bool has_failed = false;
    if (Team::is_leader()) {
      const int route = state_.route[one];
      const int other_route = state_.route[other];
      const int end = region_.place[editor_.end(route)];
      const int tail = editor_.load_after(one);
      const auto fits = [&](int other_tail) {
        return other_tail - tail <= state_.room[route] && tail - other_tail <= state_.room[other_route];
      };
      const bool fits_straight = region_.place[editor_.end(other_route)] == end &&
                                 editor_.reaches_tail(one, other) && editor_.reaches_tail(other, one) &&
                                 fits(editor_.load_after(other));
      const bool fits_turned = is_reversible_ && region_.place[editor_.start(other_route)] == end &&
                               fits(editor_.load_until(other));
      if (fits_turned && (prefers_turn || !fits_straight)) {
        const int after = state_.next[other];
        editor_.reverse(other_route);
        editor_.swap_tails(one, after == editor_.end(other_route) ? editor_.start(other_route) : after);
      } else if (fits_straight) {
        has_failed = !editor_.swap_tails(one, other);
      }
    }
    return !Team::any(has_failed);
  }

  const Region& region_;
  RouteEditor<Link, kTimed> editor_;
  const RouteState<Link, kTimed>& state_;
  Link* removed_;
  int movable_;
  bool is_reversible_;
  int longest_string_;
};

}  // namespace Atoll::vrp
