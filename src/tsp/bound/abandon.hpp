// Work that may be given up part of the way.
#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "cluster/threads.hpp"
#include "kernels/common/portable.hpp"

namespace Atoll::tsp::bound {

// Whether to abandon the work. It is called often, and only on the calling thread.
using Abandon = std::function<bool()>;

// Calls find(range, found) in parallel for consecutive blocks of `count` items. Returns all that the calls
// appended to `found`, in the order of the blocks, or nothing if the work was abandoned.
template <class Found, class Find>
std::optional<std::vector<Found>> collect_by_block(int count, int block_size, int threads,
                                                   const Abandon& abandon, const Find& find) {
  const int blocks = divide_up(count, block_size);
  std::vector<std::vector<Found>> by_block(blocks);
  std::atomic<bool> abandoned = false;
  parallel_for(threads, blocks, [&](std::int64_t block, int thread) {
    if (thread == 0 && !abandoned) abandoned = abandon();
    if (!abandoned) find(block_range(count, blocks, static_cast<int>(block)), by_block[block]);
  });
  if (abandoned) return std::nullopt;
  std::vector<Found> all;
  for (const std::vector<Found>& found : by_block) all.insert(all.end(), found.begin(), found.end());
  return all;
}

}  // namespace Atoll::tsp::bound
