// Wrappers for the Hopper instructions that CUDA C++ offers only as PTX: mbarrier, cp.async.bulk, setmaxnreg
// and wgmma.
#pragma once

#include <cstdint>

#include "kernels/rank/tiles.hpp"

namespace Atoll::rank::hopper {

inline constexpr int kWarpgroupSize = 128;

__device__ inline std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

// An mbarrier in shared memory. A phase completes when enough threads have arrived and all expected bytes
// have been copied.
class Barrier {
 public:
  __device__ void initialise(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals)
                 : "memory");
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(shared_address(this)) : "memory");
  }

  // Arrives, and starts a copy from global to shared memory that the phase will wait for.
  __device__ void arrive_and_copy(void* to, const void* from, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :
                 : "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(shared_address(this))
                 : "memory");
  }

  // Waits until a phase has completed. Only the parity of `phase` counts.
  __device__ void wait(int phase) {
    asm volatile(
        "{ .reg .pred ended;\n"
        "again: mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
        "@!ended bra again; }"
        :
        : "r"(shared_address(this)), "r"(phase & 1)
        : "memory");
  }

 private:
  std::uint64_t state_;
};

// These set the registers per thread of the calling warpgroup, from a pool that the block shares.
template <int Registers>
__device__ void decrease_registers_to() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}

template <int Registers>
__device__ void increase_registers_to() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

// The wgmma descriptor of 16 columns of a tile in shared memory. Its fields count in Half8s, so adding n to a
// descriptor advances it by n of them.
__device__ inline std::uint64_t matrix_descriptor(const Half8* first) {
  constexpr std::uint64_t kLeadingOffset = kTileRows;  // to the next eight columns
  constexpr std::uint64_t kStrideOffset = 8;           // to the next eight rows
  return shared_address(first) / sizeof(Half8) | kLeadingOffset << 16 | kStrideOffset << 32;
}

// One wgmma multiplies 64 candidates by 128 rows, so a tile of weights takes two.
inline constexpr int kWgmmaCandidates = 64;
inline constexpr int kWgmmasPerTile = kTileCandidates / kWgmmaCandidates;

// A thread's part of one wgmma's result, indexed [run of eight rows][its two candidates][its two rows].
using ScoreFragment = float[kTileRows / 8][2][2];
using TileScores = ScoreFragment[kWgmmasPerTile];

// These list a fragment's 64 registers as operands of an asm statement.
#define ATOLL_OPERANDS_4(s, i) "+f"(s[i][0][0]), "+f"(s[i][0][1]), "+f"(s[i][1][0]), "+f"(s[i][1][1])
#define ATOLL_OPERANDS_16(s, i) \
  ATOLL_OPERANDS_4(s, i), ATOLL_OPERANDS_4(s, i + 1), ATOLL_OPERANDS_4(s, i + 2), ATOLL_OPERANDS_4(s, i + 3)
#define ATOLL_OPERANDS(s) \
  ATOLL_OPERANDS_16(s, 0), ATOLL_OPERANDS_16(s, 4), ATOLL_OPERANDS_16(s, 8), ATOLL_OPERANDS_16(s, 12)

__device__ inline void wgmma_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// Starts scores = weights * rows, or with `add`, scores += weights * rows.
__device__ inline void wgmma_async(ScoreFragment& scores, std::uint64_t weights, std::uint64_t rows,
                                   bool add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.b32 add, %66, 0;\n"
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
      "%64, %65, add, 1, 1, 0, 0; }"
      : ATOLL_OPERANDS(scores)
      : "l"(weights), "l"(rows), "r"(int{add}));
}

__device__ inline void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits for every committed group but the latest.
__device__ inline void wgmma_wait_previous() {
  asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// Waits for every committed group. Listing the scores as operands keeps the compiler from reading them
// sooner.
__device__ inline void wgmma_wait_all(TileScores& scores) {
  asm volatile("wgmma.wait_group.sync.aligned 0;"
               : ATOLL_OPERANDS(scores[0]), ATOLL_OPERANDS(scores[1])::"memory");
}

// Stops the compiler from hoisting work on all the scores out of a loop, which would spill registers.
__device__ inline float prevent_hoisting(float score) {
  asm volatile("" : "+f"(score));
  return score;
}

#undef ATOLL_OPERANDS
#undef ATOLL_OPERANDS_16
#undef ATOLL_OPERANDS_4

}  // namespace Atoll::rank::hopper
