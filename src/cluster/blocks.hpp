// Loops over many cheap items, shared among threads in consecutive blocks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "cluster/threads.hpp"

namespace Atoll {

// How many of the threads are worth starting for so many items.
inline int useful_threads(int threads, std::int64_t items) {
  constexpr std::int64_t kMinItemsPerThread = 4096;  // fewer are done before another thread wakes
  return static_cast<int>(std::clamp<std::int64_t>(items / kMinItemsPerThread, 1, threads));
}

// Covers 0 .. count - 1 with a block for each useful thread. Of several blocks that throw, the first one's
// exception is rethrown.
inline void for_each_block(int threads, std::int64_t count, const std::function<void(Range)>& body) {
  const int blocks = useful_threads(threads, count);
  in_parallel(blocks, [&](int block) { body(block_range(count, blocks, block)); });
}

}  // namespace Atoll
