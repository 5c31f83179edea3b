// The subtour of a child that is being merged into another: a list of its segments, a sample of its cities to
// merge at, and a bit set that tells with one load whether a position of A belongs to it.
#pragma once

#include "kernels/tsp/eax/segment_list.hpp"

namespace Atoll::tsp {

inline constexpr int kPositionsPerWord = 32;

// A segment's sample has the cities near its two ends, and the outposts (array_tour.hpp) between them.
struct SegmentSample {
  static constexpr int kEndCities = 2 * kNearPositions;

  ATOLL_HD static int size(int length) {
    return length <= kEndCities ? length : kEndCities + (length - kEndCities) / kPositionsPerStretch;
  }

  ATOLL_HD static int position(const ArrayTour& a, int first, int last, int index) {
    if (index < kEndCities) return index < kNearPositions ? first + index : last - (index - kNearPositions);
    return a.outpost_position(divide_up(first + 1, kPositionsPerStretch) + index - kEndCities);
  }
};

template <class Team>
class Subtour {
 public:
  // `bits` is the team's, and has a bit for each position, all of them clear. Collective.
  ATOLL_HD Subtour(const Child<Team>& child, int label, unsigned* bits)
      : child_(child),
        label_(label),
        bits_(bits),
        sample_(child, child.cut(label).subtour_segment,
                [](int length) { return SegmentSample::size(length); }) {}

  ATOLL_HD int size() const { return child_.cut(label_).subtour_size; }
  // It numbers each segment's SegmentSample.
  ATOLL_HD const SegmentList<Team>& sample() const { return sample_; }

  // Sets the bits of the subtour's positions. A second call clears them. Collective.
  ATOLL_HD void flip_bits() const {
    const Team& team = child_.team;
    bool has_long_segment = false;
    sample_.for_each([&](int segment) {
      const unsigned first = child_.first_position(segment);
      const unsigned last = child_.last_position(segment);
      // These two leave the words from the first's up to the last's to be flipped whole.
      team.atomic_xor(bits_[first / kPositionsPerWord], ~(~0U << (first % kPositionsPerWord)));
      team.atomic_xor(bits_[last / kPositionsPerWord],
                      ~0U >> (kPositionsPerWord - 1 - last % kPositionsPerWord));
      has_long_segment |= is_long(segment);
      if (!is_long(segment)) flip_words(segment, 0, 1);
    });
    if (!team.any(has_long_segment)) return;
    ATOLL_NO_UNROLL
    for (int index = 0; index < sample_.segments(); ++index) {
      if (is_long(sample_.segment(index))) flip_words(sample_.segment(index), team.lane(), team.size());
    }
    team.sync();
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
    sample_.for_each([&](int segment) { child_.cut(segment).subtour = target; });
  }

 private:
  // Whether all lanes should share its words.
  ATOLL_HD bool is_long(int segment) const {
    constexpr int kMaxWordsForOneLane = 16;
    return child_.team.size() > 1 && child_.last_position(segment) - child_.first_position(segment) >
                                         kMaxWordsForOneLane * kPositionsPerWord;
  }

  ATOLL_HD void flip_words(int segment, int offset, int stride) const {
    const int end = child_.last_position(segment) / kPositionsPerWord;
    ATOLL_NO_UNROLL
    for (int word = child_.first_position(segment) / kPositionsPerWord + offset; word < end; word += stride)
      child_.team.atomic_xor(bits_[word], ~0U);
  }

  const Child<Team>& child_;
  int label_;
  unsigned* bits_;
  SegmentList<Team> sample_;
};

}  // namespace Atoll::tsp
