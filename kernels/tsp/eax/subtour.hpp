// The subtour of a child that is being merged into another: a list of its segments, and a bit set that tells
// with one load whether a position of A belongs to it.
#pragma once

#include "kernels/tsp/eax/segment_list.hpp"

namespace Atoll::tsp {

inline constexpr int kPositionsPerWord = 32;

template <class Team>
class Subtour {
 public:
  // `bits` is the team's, and has a bit for each position, all of them clear. Collective.
  ATOLL_HD Subtour(const Child<Team>& child, int label, unsigned* bits)
      : child_(child), label_(label), bits_(bits), segments_(child, child.cut(label).subtour_segment) {}

  ATOLL_HD int size() const { return child_.cut(label_).subtour_size; }
  ATOLL_HD const SegmentList<Team>& segments() const { return segments_; }

  // Sets the bits of the subtour's positions. A second call clears them. Collective.
  ATOLL_HD void flip_bits() const {
    segments_.for_each([&](int segment) {
      const unsigned first = child_.first_position(segment);
      const unsigned last = child_.last_position(segment);
      unsigned mask = ~0U << (first % kPositionsPerWord);
      ATOLL_NO_UNROLL
      for (unsigned word = first / kPositionsPerWord; word < last / kPositionsPerWord; ++word) {
        child_.team.atomic_xor(bits_[word], mask);
        mask = ~0U;
      }
      mask &= ~0U >> (kPositionsPerWord - 1 - last % kPositionsPerWord);
      child_.team.atomic_xor(bits_[last / kPositionsPerWord], mask);
    });
  }

  // The bits must be set.
  ATOLL_HD bool contains(unsigned position) const {
    return ((bits_[position / kPositionsPerWord] >> (position % kPositionsPerWord)) & 1) != 0;
  }

  // Gives the segments and their cities to the subtour labelled `target`. Collective.
  ATOLL_HD void relabel(int target) const {
    if (child_.team.is_leader()) {
      child_.cut(target).subtour_size += size();
      child_.cut(label_).subtour_size = Cut::kMerged;
    }
    segments_.for_each([&](int segment) { child_.cut(segment).subtour = target; });
  }

 private:
  const Child<Team>& child_;
  int label_;
  unsigned* bits_;
  SegmentList<Team> segments_;
};

}  // namespace Atoll::tsp
