// The blocks that breed pairs on a GPU: their size and their memory.
#pragma once

#include <cstddef>

#include "kernels/common/arena.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/common/team.cuh"
#include "kernels/tsp/eax/replica.hpp"

namespace Atoll::tsp::kernels {

// A block breeds a pair, and each of its warps builds one child at a time.
using PairTeam = BlockTeam<kAnyWarps>;
inline constexpr int kMaxThreadsPerPair = kWarpSize * kMaxWarps;
// This leaves each thread 128 registers. With more warps, spilled registers would crowd the cache.
inline constexpr int kWarpsPerMultiprocessor = 16;

// The buffers behind each block's workspace: a slice of `global`, and the launch's dynamic shared memory.
struct BlockMemory {
  char* global;
  std::size_t global_bytes;  // for each block
  std::size_t shared_bytes;

  __device__ Arena arena() const {
    extern __shared__ uint4 shared_memory[];
    return Arena(global + blockIdx.x * global_bytes, reinterpret_cast<char*>(shared_memory), shared_bytes);
  }
};

// The widest team with which all the pairs still breed at once, or else the narrowest.
inline int warps_for(int pairs) {
  const int warps_on_device = gpu::current().multiprocessors * kWarpsPerMultiprocessor;
  int warps = kWarpsPerMultiprocessor / kTeamsPerMultiprocessor;
  while (warps < kMaxWarps && 2 * warps * pairs <= warps_on_device) warps *= 2;
  return warps;
}

// The dynamic shared memory that a block of so many warps may take.
inline std::size_t shared_capacity(int warps) {
  constexpr std::size_t kReservedBytes = 2048;  // for static shared memory, and for the driver
  return gpu::current().shared_memory * warps / kWarpsPerMultiprocessor - kReservedBytes;
}

}  // namespace Atoll::tsp::kernels
