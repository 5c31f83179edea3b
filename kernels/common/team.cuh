// A warp and a block as teams, with the interface that team.hpp documents. Blocks must be one-dimensional and
// consist of full warps.
#pragma once

#include <cstring>

#include "kernels/common/packed_key.hpp"
#include "kernels/common/team.hpp"

namespace Atoll {

inline constexpr unsigned kFullWarpMask = ~0U;

struct GpuAtomics {
  __device__ static void atomic_add(int& total, int value) { atomicAdd(&total, value); }
  __device__ static void atomic_add(Cost& total, Cost value) {
    atomicAdd(reinterpret_cast<unsigned long long*>(&total), static_cast<unsigned long long>(value));
  }
  __device__ static void atomic_min(int& least, int value) { atomicMin(&least, value); }
  __device__ static void atomic_min(Cost& least, Cost value) {
    atomicMin(reinterpret_cast<long long*>(&least), static_cast<long long>(value));
  }
  __device__ static void atomic_or(unsigned& bits, unsigned mask) { atomicOr(&bits, mask); }
  __device__ static void atomic_xor(unsigned& bits, unsigned mask) { atomicXor(&bits, mask); }
};

// Has no subteams, and so no for_each_task.
struct WarpTeam : GpuAtomics {
  __device__ static int lane() { return threadIdx.x % kWarpSize; }
  __device__ static constexpr int size() { return kWarpSize; }
  __device__ static bool is_leader() { return lane() == 0; }
  __device__ static void sync() { __syncwarp(); }

  template <class T>
  __device__ static T broadcast(T value) {
    sync();
    return shuffle(value, 0);
  }

  template <class T, class Combine>
  __device__ static T reduce(T value, Combine combine) {
    sync();
    ATOLL_NO_UNROLL
    for (int step = kWarpSize / 2; step > 0; step /= 2) value = combine(value, shuffle(value, lane() ^ step));
    return value;
  }

#if __CUDA_ARCH__ >= 800
  // The instructions take 32 bits, so wider numbers go in parts.
  __device__ static unsigned reduce(unsigned value, Least /*combine*/) {
    sync();
    return __reduce_min_sync(kFullWarpMask, value);
  }
  __device__ static Cost reduce(Cost value, Least /*combine*/) {
    sync();
    const int high = __reduce_min_sync(kFullWarpMask, high_half(value));
    const unsigned low = high_half(value) == high ? static_cast<unsigned>(value) : ~0U;
    return pack_key(high, 0) + __reduce_min_sync(kFullWarpMask, low);
  }
  __device__ static PricedKey reduce(PricedKey value, Least combine) {
    const Cost cost = reduce(value.cost, combine);
    return {cost, reduce(value.cost == cost ? value.key : kMaxKey, combine)};
  }
  __device__ static int reduce(int value, Sum /*combine*/) {
    sync();
    return __reduce_add_sync(kFullWarpMask, value);
  }
  __device__ static Cost reduce(Cost value, Sum /*combine*/) {
    constexpr int kPartBits = 24;  // which leaves room for the carries
    constexpr unsigned kPart = (1U << kPartBits) - 1;
    sync();
    std::uint64_t sum = 0;
#pragma unroll
    for (int shift = 0; shift < 64; shift += kPartBits)
      sum += std::uint64_t{__reduce_add_sync(kFullWarpMask, static_cast<unsigned>(value >> shift) & kPart)}
             << shift;
    return static_cast<Cost>(sum);
  }
#endif

  __device__ static unsigned least(unsigned value) { return reduce(value, Least()); }

  __device__ static bool any(bool condition) {
    sync();
    return __any_sync(kFullWarpMask, condition);
  }

  __device__ static Scan exclusive_scan(bool value) {
    sync();
    const unsigned lanes = __ballot_sync(kFullWarpMask, value);
    return {__popc(lanes & ~(kFullWarpMask << lane())), __popc(lanes)};
  }

  __device__ static Scan exclusive_scan(int value) {
    sync();
    int sum = value;
#pragma unroll
    for (int step = 1; step < kWarpSize; step *= 2) {
      const int earlier = __shfl_up_sync(kFullWarpMask, sum, step);
      if (lane() >= step) sum += earlier;
    }
    return {sum - value, shuffle(sum, kWarpSize - 1)};
  }

 private:
  // __shfl_sync for any trivially copyable type, a word at a time.
  template <class T>
  __device__ static T shuffle(T value, int source_lane) {
    static_assert(sizeof(T) % sizeof(int) == 0);
    int words[sizeof(T) / sizeof(int)];
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int& word : words) word = __shfl_sync(kFullWarpMask, word, source_lane);
    memcpy(&value, words, sizeof(T));
    return value;
  }
};

// A BlockTeam<kAnyWarps> takes its size from the launch, up to kMaxWarps.
inline constexpr int kAnyWarps = 0;

// A block of exactly kWarps warps, which are its subteams.
template <int kWarps>
struct BlockTeam : GpuAtomics {
  __device__ static constexpr int warps() { return kWarps == kAnyWarps ? blockDim.x / kWarpSize : kWarps; }
  __device__ static int lane() { return threadIdx.x; }
  __device__ static constexpr int size() { return kWarps == kAnyWarps ? blockDim.x : kWarpSize * kWarps; }
  __device__ static bool is_leader() { return lane() == 0; }
  __device__ static void sync() { __syncthreads(); }

  template <class T>
  __device__ static T broadcast(T value) {
    return gather_from_warps(value)[0];
  }

  template <class T, class Combine>
  __device__ static T reduce(T value, Combine combine) {
    const T* const by_warp = gather_from_warps(WarpTeam::reduce(value, combine));
    if (kWarps == kWarpSize) return WarpTeam::reduce(by_warp[WarpTeam::lane()], combine);
    value = by_warp[0];
    ATOLL_NO_UNROLL
    for (int other = 1; other < warps(); ++other) value = combine(value, by_warp[other]);
    return value;
  }

  __device__ static bool any(bool condition) { return __syncthreads_or(condition); }

  template <class T>
  __device__ static Scan exclusive_scan(T value) {
    const Scan in_warp = WarpTeam::exclusive_scan(value);
    const int* const warp_totals = gather_from_warps(in_warp.total);
    Scan scan{in_warp.before, 0};
    ATOLL_NO_UNROLL
    for (int other = 0; other < warps(); ++other) {
      if (other < warp()) scan.before += warp_totals[other];
      scan.total += warp_totals[other];
    }
    return scan;
  }

  // Each warp starts with the task of its own index, and then takes the next that is free.
  template <class Task>
  __device__ static void for_each_task(int tasks, Task task) {
    __shared__ int next_task;
    if (is_leader()) next_task = warps();
    sync();
    int index = warp();
    while (index < tasks) {
      task(WarpTeam(), warp(), index);
      index = WarpTeam::broadcast(WarpTeam::is_leader() ? atomicAdd(&next_task, 1) : 0);
    }
    sync();
  }

 private:
  __device__ static int warp() { return threadIdx.x / kWarpSize; }

  // Returns an array with the value of each warp's leader. It is valid until the next call.
  template <class T>
  __device__ static const T* gather_from_warps(T value) {
    __shared__ alignas(T) char storage[(kWarps == kAnyWarps ? kMaxWarps : kWarps) * sizeof(T)];
    sync();
    if (WarpTeam::is_leader()) reinterpret_cast<T*>(storage)[warp()] = value;
    sync();
    return reinterpret_cast<const T*>(storage);
  }
};

}  // namespace Atoll
