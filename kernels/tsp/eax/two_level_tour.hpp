// A tour in which a path can be reversed in about the square root of the cities' time. The cities lie in an
// array, which is divided into pieces. A sequence lists the pieces in the tour's order, each forward or
// backward. A long reversal splits two pieces and reverses a part of that sequence.
#pragma once

#include <cmath>
#include <cstdint>

#include "kernels/common/arena.hpp"
#include "kernels/common/team.hpp"

namespace Atoll::tsp {

struct TourPieces {
  // A range of the array.
  struct alignas(8) Bounds {
    int first;
    int last;
  };

  // A tour of up to so many cities is one piece, and reverses its array.
  static constexpr int kMaxFlatCities = 4096;
  // Once splitting has made this many times the pieces, the array is put in order again.
  static constexpr int kMaxGrowth = 4;

  ATOLL_HD TourPieces(Arena& arena, int cities)
      : fewest(cities <= kMaxFlatCities ? 0 : static_cast<int>(std::sqrt(static_cast<double>(cities)))),
        place(arena.allocate_shared<std::uint16_t>(kMaxGrowth * fewest)),
        sequence(arena.allocate_shared<std::uint16_t>(kMaxGrowth * fewest)),
        bounds(arena.allocate_shared<Bounds>(kMaxGrowth * fewest)),
        of_city(arena.allocate<std::uint16_t>(fewest == 0 ? 0 : cities)) {}

  int fewest;               // 0 for a flat tour
  std::uint16_t* place;     // for each piece: twice its index in the sequence, plus 1 if it runs backward
  std::uint16_t* sequence;  // of pieces
  Bounds* bounds;           // for each piece
  std::uint16_t* of_city;
};

// All members but `neighbour` are collective.
template <class Team>
class TwoLevelTour {
 public:
  // `order` holds a tour, and `position` its inverse.
  ATOLL_HD TwoLevelTour(const Team& team, int cities, int* order, int* position, const TourPieces& pieces)
      : team_(team), cities_(cities), order_(order), position_(position), pieces_(pieces) {
    if (!is_flat()) divide();
  }

  ATOLL_HD int neighbour(int city, bool forward) const {
    const int at = position_[city];
    if (is_flat()) return order_[wrap(forward ? at + 1 : at - 1, cities_)];
    const int piece = pieces_.of_city[city];
    if (at != end_of(piece, forward)) return order_[forward != is_backward(piece) ? at + 1 : at - 1];
    return order_[end_of(pieces_.sequence[wrap(index_of(piece) + (forward ? 1 : -1), count_)], !forward)];
  }

  // Reverses the path that leads forward from one city to another, or else the rest of the tour.
  ATOLL_HD void reverse(int from, int to) {
    if (is_flat()) return reverse_in_array(position_[from], position_[to]);
    if (const int piece = pieces_.of_city[from]; piece == pieces_.of_city[to]) {
      const int first = position_[is_backward(piece) ? to : from];
      const int last = position_[is_backward(piece) ? from : to];
      return first <= last ? reverse_in_array(first, last) : reverse_in_array(last + 1, first - 1);
    }
    split_after(from, false);
    split_after(to, true);
    reverse_in_sequence(index_of(pieces_.of_city[from]), index_of(pieces_.of_city[to]));
    if (count_ + 2 <= TourPieces::kMaxGrowth * pieces_.fewest) return;
    flatten();
    divide();
  }

  // Leaves the tour in `order`, and its inverse in `position`. Only the constructor's steps may follow.
  ATOLL_HD void flatten() const {
    if (is_flat()) return;
    int offset = 0;
    for (int index = 0; index < count_; ++index) {
      const int piece = pieces_.sequence[index];
      const auto [first, last] = pieces_.bounds[piece];
      const bool backward = is_backward(piece);
      for (int at = first + team_.lane(); at <= last; at += team_.size())
        position_[order_[at]] = offset + (backward ? last - at : at - first);
      offset += last - first + 1;
    }
    team_.sync();
    for (int city = team_.lane(); city < cities_; city += team_.size()) order_[position_[city]] = city;
    team_.sync();
  }

 private:
  ATOLL_HD static int wrap(int index, int count) {
    return index < 0 ? index + count : index - (index >= count ? count : 0);
  }

  // Calls swap(left, right) so as to reverse the cyclic range [from, to] of `count` items, or the others if
  // they are fewer. An item in the middle is both.
  template <class Swap>
  ATOLL_HD void reverse_shorter(int from, int to, int count, Swap swap) const {
    int length = to - from + 1 + (to < from ? count : 0);
    if (2 * length > count) {
      exchange(from, to);
      ++from;
      --to;
      length = count - length;
    }
    team_.sync();
    for (int i = team_.lane(); 2 * i < length; i += team_.size())
      swap(wrap(from + i, count), wrap(to - i, count));
    team_.sync();
  }

  ATOLL_HD bool is_flat() const { return pieces_.fewest == 0; }
  ATOLL_HD bool is_backward(int piece) const { return (pieces_.place[piece] & 1) != 0; }
  ATOLL_HD int index_of(int piece) const { return pieces_.place[piece] >> 1; }
  // The position at which the tour leaves a piece, in one direction.
  ATOLL_HD int end_of(int piece, bool forward) const {
    const TourPieces::Bounds bounds = pieces_.bounds[piece];
    return forward != is_backward(piece) ? bounds.last : bounds.first;
  }

  ATOLL_HD void put_piece(int piece, int index, bool backward) const {
    pieces_.sequence[index] = piece;
    pieces_.place[piece] = 2 * index + int{backward};
  }

  ATOLL_HD void divide() {
    const int length = divide_up(cities_, pieces_.fewest);
    count_ = divide_up(cities_, length);
    for (int piece = team_.lane(); piece < count_; piece += team_.size()) {
      pieces_.bounds[piece] = {piece * length, std::min((piece + 1) * length, cities_) - 1};
      put_piece(piece, piece, false);
    }
    for (int city = team_.lane(); city < cities_; city += team_.size())
      pieces_.of_city[city] = position_[city] / length;
    team_.sync();
  }

  // In a tour of pieces, the range is always the shorter.
  ATOLL_HD void reverse_in_array(int from, int to) const {
    reverse_shorter(from, to, cities_, [&](int left, int right) {
      exchange(order_[left], order_[right]);
      position_[order_[left]] = left;
      position_[order_[right]] = right;
    });
  }

  ATOLL_HD void reverse_in_sequence(int from, int to) const {
    reverse_shorter(from, to, count_, [&](int left, int right) {
      const int one = pieces_.sequence[left];
      const int other = pieces_.sequence[right];
      const bool was_backward[] = {is_backward(one), is_backward(other)};
      put_piece(one, right, !was_backward[0]);
      put_piece(other, left, !was_backward[1]);
    });
  }

  // Makes a city the end of its piece in one direction. The shorter part becomes a new piece.
  ATOLL_HD void split_after(int city, bool forward) {
    const int piece = pieces_.of_city[city];
    if (position_[city] == end_of(piece, forward)) return;
    const bool backward = is_backward(piece);
    const int index = index_of(piece);
    const int middle = position_[city] - int{forward == backward};  // the last position of the lower part
    const TourPieces::Bounds lower{pieces_.bounds[piece].first, middle};
    const TourPieces::Bounds upper{middle + 1, pieces_.bounds[piece].last};
    const bool moves_lower = lower.last - lower.first < upper.last - upper.first;
    const TourPieces::Bounds moved = moves_lower ? lower : upper;
    const int added = count_;
    const int added_index = index + int{moves_lower == backward};

    open_gap(added_index);
    for (int at = moved.first + team_.lane(); at <= moved.last; at += team_.size())
      pieces_.of_city[order_[at]] = added;
    if (team_.is_leader()) {
      pieces_.bounds[piece] = moves_lower ? upper : lower;
      pieces_.bounds[added] = moved;
      put_piece(added, added_index, backward);
    }
    team_.sync();
  }

  // Moves the sequence's pieces from an index on one place up.
  ATOLL_HD void open_gap(int index) {
    for (int top = count_++; top > index; top -= team_.size()) {
      const int to = top - team_.lane();
      const int piece = to > index ? pieces_.sequence[to - 1] : 0;
      team_.sync();
      if (to > index) put_piece(piece, to, is_backward(piece));
    }
    team_.sync();
  }

  Team team_;
  int cities_;
  int* order_;
  int* position_;
  TourPieces pieces_;
  int count_ = 0;  // of the pieces
};

}  // namespace Atoll::tsp
