// Asks work in progress to end.
#pragma once

#include "kernels/common/portable.hpp"

namespace Atoll {

// Any thread may set it, and a kernel may poll it if it lies in pinned memory.
struct CancelFlag {
  int value = 0;

  void set() { __atomic_store_n(&value, 1, __ATOMIC_RELAXED); }

  ATOLL_HD bool is_set() const {
#ifdef __CUDA_ARCH__
    return *static_cast<const volatile int*>(&value) != 0;
#else
    return __atomic_load_n(&value, __ATOMIC_RELAXED) != 0;
#endif
  }
};

// For a long loop of a team: reads the flag, if there is one, only in every few thousandth step. Collective.
template <class Team>
ATOLL_HD bool is_cancelled_at(const Team& team, const CancelFlag* flag, unsigned step) {
  constexpr unsigned kStepsPerLook = 8192;
  return step % kStepsPerLook == 0 && flag != nullptr && team.any(team.is_leader() && flag->is_set());
}

}  // namespace Atoll
