// Irregular code is written once, over a team of lanes that run it together: one lane on the CPU, a warp or a
// block on a GPU (team.cuh). Every lane must make every call of the team's, and each such call also makes the
// lanes' earlier writes visible to one another.
#pragma once

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "kernels/common/portable.hpp"

namespace Atoll {

struct SerialTeam {
  static constexpr int lane() { return 0; }
  static constexpr int size() { return 1; }
  static constexpr bool leads() { return true; }
  static void sync() {}

  // The leading lane's value.
  template <class T>
  static T share(T value) {
    return value;
  }
  // All lanes' values, combined in no particular order.
  template <class T, class Combine>
  static T reduce(T value, Combine /*combine*/) {
    return value;
  }
  // The sum of the values of the lanes before this one.
  static int sum_before(int /*value*/) { return 0; }
  // Safe while the team's other lanes do the same. Unlike the rest, a lane may call it alone.
  static void add(int& total, int value) { total += value; }

  // Splits the team into squads, which take tasks one at a time: task(squad, squad's index, task's index).
  template <class Task>
  void share_out(int tasks, Task task) const {
    for (int index = 0; index < tasks; ++index) task(*this, 0, index);
  }
};

// Safe against other teams too. Returns the total before.
ATOLL_HD int add_atomically(int& total, int value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&total, value);
#else
  return __atomic_fetch_add(&total, value, __ATOMIC_RELAXED);
#endif
}

template <class Team, class T>
ATOLL_HD T team_sum(const Team& team, T value) {
  return team.reduce(value, [](T a, T b) { return a + b; });
}

template <class Team, class T>
ATOLL_HD T team_min(const Team& team, T value) {
  return team.reduce(value, [](T a, T b) { return std::min(a, b); });
}

// Orders pairs by their first number, then their second, which must not be negative.
ATOLL_HD std::int64_t pack(int first, int second) { return first * (std::int64_t{1} << 32) + second; }
ATOLL_HD int first_of(std::int64_t pair) { return static_cast<int>(pair >> 32); }
ATOLL_HD int second_of(std::int64_t pair) { return static_cast<int>(pair & 0xFFFFFFFF); }

// Lists in order the numbers below `count` that are wanted, and returns how many they are.
template <class Team, class Wanted>
ATOLL_HD int team_select(const Team& team, int count, int* list, Wanted wanted) {
  team.sync();
  const int stretch = divide_up(count, team.size());
  const int begin = std::min(count, team.lane() * stretch);
  const int end = std::min(count, begin + stretch);
  int mine = 0;
  for (int i = begin; i < end; ++i) mine += wanted(i);
  int* next = list + team.sum_before(mine);
  const int* const last = next + mine;
  for (int i = begin; next != last; ++i) {
    *next = i;  // always stored, since a branch here would be unpredictable
    next += wanted(i);
  }
  return team_sum(team, mine);
}

// A bitonic network in which every comparison points the same way, so that any count will do.
template <class Team, class T>
ATOLL_HD void team_sort(const Team& team, T* items, int count) {
  if constexpr (std::is_same_v<Team, SerialTeam>) {
    std::sort(items, items + count);
  } else {
    team.sync();
    for (int half = 1; half < count; half *= 2) {
      for (int gap = half; gap > 0; gap /= 2) {
        for (int pair = team.lane();; pair += team.size()) {
          const int low = 2 * pair - (pair & (gap - 1));
          if (low >= count) break;
          const int high = low ^ (gap == half ? 2 * half - 1 : gap);
          if (high < count && items[high] < items[low]) exchange(items[low], items[high]);
        }
        team.sync();
      }
    }
  }
}

// The index of the first sorted item that is not below the value. The last item must not be.
ATOLL_HD int first_not_below(const int* items, int count, int value) {
  int first = 0;
  for (; count > 1; count -= count / 2) first += items[first + count / 2 - 1] < value ? count / 2 : 0;
  return first;
}

}  // namespace Atoll
