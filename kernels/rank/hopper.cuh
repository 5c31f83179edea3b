// Hopper's barriers, bulk copies and warpgroup products, which CUDA C++ offers only as PTX.
#pragma once

#include <cstdint>

#include "kernels/rank/tiles.hpp"

namespace Atoll::rank::hopper {

inline constexpr int kWarpgroup = 128;

__device__ inline std::uint32_t shared_address(const void* pointer) {
  return static_cast<std::uint32_t>(__cvta_generic_to_shared(pointer));
}

// Lives in shared memory. A phase ends when enough threads have arrived and all announced bytes have landed.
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

  // Arrives, and starts a copy from device memory to shared memory that the phase will wait for.
  __device__ void copy(void* to, const void* from, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 :
                 : "r"(shared_address(to)), "l"(from), "r"(bytes), "r"(shared_address(this))
                 : "memory");
  }

  // Waits for the end of a phase, of which only the parity counts.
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

// Warpgroups trade registers: one that only copies needs few.
template <int Registers>
__device__ void keep_only_registers() {
  asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Registers));
}

template <int Registers>
__device__ void take_registers() {
  asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Registers));
}

// Describes two octets of columns of a tile. Its low bits are the address, in octets.
__device__ inline std::uint64_t operand(const Octet* first) {
  constexpr std::uint64_t kToNextEightRows = 8;
  return shared_address(first) / sizeof(Octet) | std::uint64_t{kTileRows} << 16 | kToNextEightRows << 32;
}

// A thread's share of 64 candidates by 128 documents: [eight documents][which candidate][two documents].
using HalfSums = float[kTileRows / 8][2][2];
using Sums = HalfSums[2];

#define ATOLL_SUMS_4(s, i) "+f"(s[i][0][0]), "+f"(s[i][0][1]), "+f"(s[i][1][0]), "+f"(s[i][1][1])
#define ATOLL_SUMS_16(s, i) \
  ATOLL_SUMS_4(s, i), ATOLL_SUMS_4(s, i + 1), ATOLL_SUMS_4(s, i + 2), ATOLL_SUMS_4(s, i + 3)
#define ATOLL_SUMS(s) ATOLL_SUMS_16(s, 0), ATOLL_SUMS_16(s, 4), ATOLL_SUMS_16(s, 8), ATOLL_SUMS_16(s, 12)

__device__ inline void open_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }

// Starts sums = weights * documents, or adds that to them.
__device__ inline void start_product(HalfSums& sums, std::uint64_t weights, std::uint64_t documents,
                                     bool add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.b32 add, %66, 0;\n"
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 "
      "{%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, "
      "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, "
      "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "
      "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63}, "
      "%64, %65, add, 1, 1, 0, 0; }"
      : ATOLL_SUMS(sums)
      : "l"(weights), "l"(documents), "r"(int{add}));
}

__device__ inline void close_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// Waits for all products but those that were closed last.
__device__ inline void await_earlier_products() {
  asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
}

// Naming the sums keeps the compiler from reading them any sooner.
__device__ inline void await_products(Sums& sums) {
  asm volatile("wgmma.wait_group.sync.aligned 0;" : ATOLL_SUMS(sums[0]), ATOLL_SUMS(sums[1])::"memory");
}

// Keeps the compiler from working on all the sums ahead of a loop, for which it has no registers.
__device__ inline float read_here(float sum) {
  asm volatile("" : "+f"(sum));
  return sum;
}

#undef ATOLL_SUMS
#undef ATOLL_SUMS_16
#undef ATOLL_SUMS_4

}  // namespace Atoll::rank::hopper
