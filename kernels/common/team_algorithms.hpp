// Reductions, selection, sorting and searching for any team. All but the search are collective (team.hpp).
#pragma once

#include <algorithm>
#include <type_traits>

#include "kernels/common/team.hpp"

namespace Atoll {

template <class Team, class T>
ATOLL_HD T team_sum(const Team& team, T value) {
  return team.reduce(value, Sum());
}

template <class Team, class T>
ATOLL_HD T team_min(const Team& team, T value) {
  return team.reduce(value, Least());
}

// Writes the indices in [0, count) that satisfy the predicate to `selected`, in ascending order, and returns
// their number. `selected` must have room for all `count`.
template <class Team, class Predicate>
ATOLL_HD int team_select(const Team& team, int count, int* selected, Predicate predicate) {
  team.sync();
  int total = 0;
  for (int first = 0; first < count; first += team.size()) {
    const int index = first + team.lane();
    const bool holds = index < count && predicate(index);
    const Scan scan = team.exclusive_scan(holds);
    // One lane always stores, since a branch here would be unpredictable.
    if (holds || team.size() == 1) selected[total + scan.before] = index;
    total += scan.total;
  }
  team.sync();
  return total;
}

// Sorts in ascending order. Several lanes use a bitonic network in which every comparator points the same
// way, so the count need not be a power of two.
template <class Team, class T>
ATOLL_HD void team_sort(const Team& team, T* items, int count) {
  if constexpr (std::is_same_v<Team, SerialTeam>) {
    std::sort(items, items + count);
  } else {
    team.sync();
    // Each pass merges sorted runs of `run` items in pairs.
    for (int run = 1; run < count; run *= 2) {
      ATOLL_NO_UNROLL
      for (int gap = run; gap > 0; gap /= 2) {
        ATOLL_NO_UNROLL
        for (int comparator = team.lane();; comparator += team.size()) {
          const int low = 2 * comparator - (comparator & (gap - 1));
          if (low >= count) break;
          // The first step compares mirror images in the two runs, and the others items `gap` apart.
          const int high = low ^ (gap == run ? 2 * run - 1 : gap);
          if (high < count && items[high] < items[low]) exchange(items[low], items[high]);
        }
        team.sync();
      }
    }
  }
}

// The index of the first sorted item that is at least `value`, by a branchless binary search. There must be
// such an item.
ATOLL_HD int lower_bound_index(const int* items, int count, int value) {
  int first = 0;
  ATOLL_NO_UNROLL
  while (count > 1) {
    const int half = count / 2;
    first += items[first + half - 1] < value ? half : 0;
    count -= half;
  }
  return first;
}

}  // namespace Atoll
