// A team is a group of lanes that run the same code together: one lane on the CPU, a warp or a block on a GPU
// (team.cuh). Irregular algorithms are written once, as templates over the team.
//
// A function that takes a team is collective: every lane must call it, with the same arguments unless it says
// otherwise. SerialTeam documents the interface. Its collectives, from sync on, are also barriers, which make
// the lanes' earlier writes visible to one another.
#pragma once

#include "kernels/common/portable.hpp"

namespace Atoll {

// No subteam has more lanes than this.
inline constexpr int kWarpSize = 32;
// The most subteams that a team has if its size is chosen at launch.
inline constexpr int kMaxWarps = 8;

struct Scan {
  int before;  // the sum of the values of the lanes before this one
  int total;   // of all lanes
};

// Reductions for which a warp has instructions.
struct Sum {
  template <class T>
  ATOLL_HD T operator()(T a, T b) const {
    return a + b;
  }
};
struct Least {
  template <class T>
  ATOLL_HD T operator()(T a, T b) const {
    return std::min(a, b);
  }
};

struct SerialTeam {
  static constexpr int lane() { return 0; }
  static constexpr int size() { return 1; }
  // True in lane 0 only.
  static constexpr bool is_leader() { return true; }
  // Atomic within the team, and for a warp within its block. Not collective.
  static void atomic_add(int& total, int value) { total += value; }
  static void atomic_add(Cost& total, Cost value) { total += value; }
  static void atomic_or(unsigned& bits, unsigned mask) { bits |= mask; }
  static void atomic_min(int& least, int value) { least = std::min(least, value); }
  static void atomic_min(Cost& least, Cost value) { least = std::min(least, value); }
  static void atomic_xor(unsigned& bits, unsigned mask) { bits ^= mask; }

  static void sync() {}

  // Gives every lane the leader's value.
  template <class T>
  static T broadcast(T value) {
    return value;
  }

  // Gives every lane the combination of all lanes' values. `combine` must be associative and commutative.
  template <class T, class Combine>
  static T reduce(T value, Combine /*combine*/) {
    return value;
  }

  // The same for the least value, which a warp finds in one instruction. A block lacks it.
  static unsigned least(unsigned value) { return value; }

  // Whether the condition holds in any lane.
  static bool any(bool condition) { return condition; }

  static Scan exclusive_scan(int value) { return {0, value}; }

  // Splits the team into subteams, which are teams themselves, and has one of them call
  // task(subteam, subteam index, task index) for each task.
  template <class Task>
  void for_each_task(int tasks, Task task) const {
    for (int index = 0; index < tasks; ++index) task(*this, 0, index);
  }
};

// Atomic across all teams. Returns the previous total.
ATOLL_HD int atomic_fetch_add(int& total, int value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&total, value);
#else
  return __atomic_fetch_add(&total, value, __ATOMIC_RELAXED);
#endif
}

}  // namespace Atoll
