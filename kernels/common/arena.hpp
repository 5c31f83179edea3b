// Hands out a team's working memory: some that is fast and scarce (shared memory on a GPU), and some that is
// ample. An arena without memory only counts what is asked of it.
#pragma once

#include <cstddef>

#include "kernels/common/portable.hpp"

namespace Atoll {

class Arena {
 public:
  Arena() = default;
  ATOLL_HD explicit Arena(char* ample, char* fast = nullptr, std::size_t fast_bytes = 0)
      : ample_(ample), fast_(fast), fast_bytes_(fast_bytes) {}

  template <class T>
  ATOLL_HD T* take(std::size_t count) {
    return take_from<T>(ample_, ample_used_, count);
  }

  // Falls back on ample memory.
  template <class T>
  ATOLL_HD T* take_fast(std::size_t count) {
    return fast_used_ + count * sizeof(T) <= fast_bytes_ ? take_from<T>(fast_, fast_used_, count)
                                                         : take<T>(count);
  }

  std::size_t ample_used() const { return ample_used_; }
  std::size_t fast_used() const { return fast_used_; }

 private:
  template <class T>
  ATOLL_HD static T* take_from(char* memory, std::size_t& used, std::size_t count) {
    const std::size_t offset = used;
    used += round_up<std::size_t>(count * sizeof(T), 16);
    return memory == nullptr ? nullptr : reinterpret_cast<T*>(memory + offset);
  }

  char* ample_ = nullptr;
  char* fast_ = nullptr;
  std::size_t fast_bytes_ = 0;
  std::size_t ample_used_ = 0;
  std::size_t fast_used_ = 0;
};

}  // namespace Atoll
