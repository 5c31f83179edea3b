// The segments of one subtour of a child, in the order of a traversal. The list numbers the subtour's cities,
// or a sample of them, from 0, so that lanes can share them evenly however long or short the segments are.
#pragma once

#include "kernels/tsp/eax/child.hpp"

namespace Atoll::tsp {

// A child has room for one list at a time, which is valid until the child's cuts change.
template <class Team>
class SegmentList {
 public:
  // Finds segments by numbers, which must not decrease from call to call. Each lane has its own.
  class Cursor {
   public:
    ATOLL_HD explicit Cursor(const Child<Team>& child) : child_(child) {}

    // Moves to the segment that has the number, and returns the number's offset among that segment's.
    ATOLL_HD int seek(int number) {
      if (number >= end_) {
        do {
          begin_ = end_;
          end_ = child_.cut(++index_).listed.end;
        } while (number >= end_);
        const ListedSegment listed = child_.cut(index_).listed;
        segment = listed.segment;
        forward = listed.forward;
        first = child_.first_position(segment);
        last = child_.last_position(segment);
      }
      return number - begin_;
    }

    int segment = 0;
    bool forward = false;
    int first = 0;  // the segment's first position
    int last = 0;

   private:
    const Child<Team>& child_;
    int index_ = -1;  // in the list
    int begin_ = 0;
    int end_ = 0;
  };

  // Lists the subtour of `first_segment`, beginning forward through that segment. A segment of n cities gets
  // numbers_for(n) numbers. Collective.
  template <class NumbersFor>
  ATOLL_HD SegmentList(const Child<Team>& child, int first_segment, NumbersFor numbers_for) : child_(child) {
    if (child.team.is_leader()) {
      int end = 0;
      child.for_each_segment(first_segment, [&](unsigned segment, bool forward, int length) {
        end += numbers_for(length);
        child.cut(count_++).listed = {segment, forward, end};
      });
    }
    count_ = child.team.broadcast(count_);
  }

  ATOLL_HD int numbers() const { return child_.cut(count_ - 1).listed.end; }
  ATOLL_HD int segments() const { return count_; }
  ATOLL_HD int segment(int index) const { return child_.cut(index).listed.segment; }
  ATOLL_HD Cursor cursor() const { return Cursor(child_); }

  // Divides the segments among the lanes, and calls visit(segment). Collective, and ends with a barrier.
  template <class Visit>
  ATOLL_HD void for_each(Visit visit) const {
    ATOLL_NO_UNROLL
    for (int index = child_.team.lane(); index < count_; index += child_.team.size())
      visit(child_.cut(index).listed.segment);
    child_.team.sync();
  }

 private:
  const Child<Team>& child_;
  int count_ = 0;
};

}  // namespace Atoll::tsp
