// A crew is the teams that share a trial's moves: a thread on a CPU, and a block of warps on a GPU.
#pragma once

#include "kernels/common/team.hpp"

#ifdef __CUDACC__
#include "kernels/common/team.cuh"
#endif

namespace Atoll::vrp {

struct SerialCrew {
  using Team = SerialTeam;
  static constexpr int size() { return 1; }
  // Of the calling team.
  static constexpr int index() { return 0; }
  static void sync() {}
};

#ifdef __CUDACC__
struct BlockCrew {
  using Team = WarpTeam;
  __device__ static int size() { return blockDim.x / kWarpSize; }
  __device__ static int index() { return threadIdx.x / kWarpSize; }
  __device__ static void sync() { __syncthreads(); }
};
#endif

}  // namespace Atoll::vrp
