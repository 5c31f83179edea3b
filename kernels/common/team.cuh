// A warp and a block as teams. team.hpp says what a team does.
#pragma once

#include <cstring>

#include "kernels/common/team.hpp"

namespace Atoll {

struct WarpTeam {
  static constexpr unsigned kAll = ~0U;

  __device__ static int lane() { return threadIdx.x % 32; }
  __device__ static constexpr int size() { return 32; }
  __device__ static bool leads() { return lane() == 0; }
  __device__ static void sync() { __syncwarp(); }
  __device__ static void add(int& total, int value) { atomicAdd(&total, value); }

  template <class T>
  __device__ static T share(T value) {
    sync();
    return from_lane(value, 0);
  }

  template <class T, class Combine>
  __device__ static T reduce(T value, Combine combine) {
    sync();
#pragma unroll
    for (int step = 16; step > 0; step /= 2) value = combine(value, from_lane(value, lane() ^ step));
    return value;
  }

  __device__ static int sum_before(int value) {
    sync();
    int sum = value;
#pragma unroll
    for (int step = 1; step < 32; step *= 2) {
      const int earlier = __shfl_up_sync(kAll, sum, step);
      if (lane() >= step) sum += earlier;
    }
    return sum - value;
  }

 private:
  template <class T>
  __device__ static T from_lane(T value, int source) {
    static_assert(sizeof(T) % sizeof(int) == 0);
    int words[sizeof(T) / sizeof(int)];
    memcpy(words, &value, sizeof(T));
#pragma unroll
    for (int& word : words) word = __shfl_sync(kAll, word, source);
    memcpy(&value, words, sizeof(T));
    return value;
  }
};

// Its squads are its warps.
template <int kWarps>
struct BlockTeam {
  __device__ static int lane() { return threadIdx.x; }
  __device__ static constexpr int size() { return 32 * kWarps; }
  __device__ static bool leads() { return lane() == 0; }
  __device__ static void sync() { __syncthreads(); }
  __device__ static void add(int& total, int value) { atomicAdd(&total, value); }

  template <class T>
  __device__ static T share(T value) {
    return post(value, WarpTeam::leads())[0];
  }

  template <class T, class Combine>
  __device__ static T reduce(T value, Combine combine) {
    const T* const by_warp = post(WarpTeam::reduce(value, combine), WarpTeam::leads());
    value = by_warp[0];
    for (int other = 1; other < kWarps; ++other) value = combine(value, by_warp[other]);
    return value;
  }

  __device__ static int sum_before(int value) {
    int sum = WarpTeam::sum_before(value);
    const int* const by_warp = post(sum + value, WarpTeam::lane() == 31);
    for (int other = 0; other < warp(); ++other) sum += by_warp[other];
    return sum;
  }

  template <class Task>
  __device__ static void share_out(int tasks, Task task) {
    __shared__ int next;
    if (leads()) next = kWarps;
    sync();
    for (int index = warp(); index < tasks;
         index = WarpTeam::share(WarpTeam::leads() ? atomicAdd(&next, 1) : 0)) {
      task(WarpTeam(), warp(), index);
    }
    sync();
  }

 private:
  __device__ static int warp() { return threadIdx.x / 32; }

  // Shows one value from each warp to the whole block.
  template <class T>
  __device__ static const T* post(T value, bool speaks_for_warp) {
    __shared__ alignas(T) char board[kWarps * sizeof(T)];
    sync();
    if (speaks_for_warp) reinterpret_cast<T*>(board)[warp()] = value;
    sync();
    return reinterpret_cast<const T*>(board);
  }
};

}  // namespace Atoll
