// The blocks that breed pairs on a GPU: their size and their memory.
#pragma once

#include <cstddef>
#include <new>

#include "kernels/common/arena.hpp"
#include "kernels/common/gpu.hpp"
#include "kernels/common/team.cuh"
#include "kernels/tsp/eax/breeding_workspace.hpp"
#include "kernels/tsp/eax/replica.hpp"

namespace Atoll::tsp::kernels {

// A block breeds a pair, and each of its warps builds one child at a time.
using PairTeam = BlockTeam<kAnyWarps>;
inline constexpr int kMaxThreadsPerPair = kWarpSize * kMaxWarps;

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

// Makes the block's workspace in shared memory, since its many pointers would crowd the registers.
// Collective.
inline __device__ const BreedingWorkspace& make_breeding_workspace(const BlockMemory& memory, int cities) {
  __shared__ alignas(BreedingWorkspace) char storage[sizeof(BreedingWorkspace)];
  Arena arena = memory.arena();
  if (PairTeam::is_leader()) new (storage) BreedingWorkspace(arena, cities, PairTeam::warps());
  PairTeam::sync();
  return *reinterpret_cast<const BreedingWorkspace*>(storage);
}

// The dynamic shared memory that a block of so many warps may take.
inline std::size_t shared_capacity(int warps) {
  constexpr std::size_t kReservedBytes = 2560;  // for static shared memory, and for the driver
  return gpu::current().shared_memory * warps / kWarpsPerMultiprocessor - kReservedBytes;
}

}  // namespace Atoll::tsp::kernels
