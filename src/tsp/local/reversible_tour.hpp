// A tour as an array and its inverse, changed by reversing paths.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace Atoll::tsp {

// Replaces the edges (a, b) and (c, d) by (a, c) and (b, d). In one direction of the tour, b must follow a
// and d must follow c.
struct TwoOptMove {
  int a;
  int b;
  int c;
  int d;
};

class ReversibleTour {
 public:
  explicit ReversibleTour(std::vector<int> order) : order_(std::move(order)), position_(order_.size()) {
    for (int i = 0; i < size(); ++i) position_[order_[i]] = i;
  }

  int size() const { return static_cast<int>(order_.size()); }
  const std::vector<int>& order() const { return order_; }
  int position(int city) const { return position_[city]; }
  int after(int position) const { return order_[position + 1 == size() ? 0 : position + 1]; }
  int before(int position) const { return order_[position == 0 ? size() - 1 : position - 1]; }

  void apply(const TwoOptMove& move) {
    if (after(position_[move.a]) == move.b) {
      reverse(position_[move.b], position_[move.c]);
    } else {
      reverse(position_[move.c], position_[move.b]);
    }
  }

 private:
  // Reverses the cyclic range of positions [from, to], or its complement if that is shorter.
  void reverse(int from, int to) {
    const int cities = size();
    int length = to - from + 1 + (to < from ? cities : 0);
    if (2 * length > cities) {
      from = std::exchange(to, from - 1) + 1;
      length = cities - length;
    }
    int* __restrict__ const order = order_.data();
    int* __restrict__ const position = position_.data();
    // In stretches in which neither index wraps round.
    for (int swaps = length / 2; swaps > 0;) {
      if (from == cities) from = 0;
      if (to < 0) to = cities - 1;
      const int stretch = std::min({swaps, cities - from, to + 1});
      for (const int end = from + stretch; from < end; ++from, --to) {
        const int left = order[from];
        const int right = order[to];
        order[from] = right;
        order[to] = left;
        position[right] = from;
        position[left] = to;
      }
      swaps -= stretch;
    }
  }

  std::vector<int> order_;
  std::vector<int> position_;
};

}  // namespace Atoll::tsp
