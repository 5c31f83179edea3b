// A bump allocator for a team's workspace, over a buffer in global memory and one in shared memory. On the
// CPU there is only the first. Each lane has an arena of its own over the team's buffers; lanes that make the
// same requests get the same pointers.
//
// An arena over null buffers returns null and only adds up the requests. That is how the buffers are sized.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/common/portable.hpp"

namespace Atoll {

class Arena {
 public:
  Arena() = default;
  ATOLL_HD explicit Arena(char* global, char* shared = nullptr, std::size_t shared_capacity = 0)
      : global_(global), shared_(shared), shared_capacity_(shared_capacity) {}

  template <class T>
  ATOLL_HD T* allocate(std::size_t count) {
    return bump<T>(global_, global_bytes_, count);
  }

  // In shared memory if the array fits there, and otherwise in global memory.
  template <class T>
  ATOLL_HD T* allocate_shared(std::size_t count) {
    const bool fits = count * sizeof(T) <= shared_room();
    return fits ? bump<T>(shared_, shared_bytes_, count) : allocate<T>(count);
  }

  // Grows to hold what a copy of this arena has allocated. The two sets of arrays overlap, so only one may be
  // in use at a time.
  ATOLL_HD void cover(const Arena& copy) {
    global_bytes_ = std::max(global_bytes_, copy.global_bytes_);
    shared_bytes_ = std::max(shared_bytes_, copy.shared_bytes_);
  }

  // The bytes of shared memory that are left.
  ATOLL_HD std::size_t shared_room() const {
    return shared_capacity_ - std::min(shared_bytes_, shared_capacity_);
  }

  // Allocated so far.
  std::size_t global_bytes() const { return global_bytes_; }
  std::size_t shared_bytes() const { return shared_bytes_; }

 private:
  static constexpr std::size_t kAlignment = 16;  // of a GPU's widest load

  template <class T>
  ATOLL_HD static T* bump(char* buffer, std::size_t& used, std::size_t count) {
    const std::size_t offset = used;
    used += round_up(count * sizeof(T), kAlignment);
    return buffer == nullptr ? nullptr : reinterpret_cast<T*>(buffer + offset);
  }

  char* global_ = nullptr;
  char* shared_ = nullptr;
  std::size_t shared_capacity_ = 0;
  std::size_t global_bytes_ = 0;
  std::size_t shared_bytes_ = 0;
};

}  // namespace Atoll
