// A rank's OpenMP threads. An exception in any of them is rethrown to the caller once all have finished.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

namespace Atoll {

// Runs body(thread) once for each thread. Thread 0 is the caller.
void in_parallel(int threads, const std::function<void(int thread)>& body);

// Hands out 0 .. count - 1 one at a time, so items may differ in cost.
void parallel_for(int threads, std::int64_t count,
                  const std::function<void(std::int64_t item, int thread)>& body);

// Runs body(worker) on one thread per GPU, with that GPU current.
void on_each_gpu(const std::vector<int>& gpus, const std::function<void(int worker)>& body);

// Ends the calling thread's idle OpenMP threads. A child of fork() would otherwise wait for them for ever.
void release_threads();

// The integers from `begin` up to, but not including, `end`.
struct Range {
  int begin = 0;
  int end = 0;
  int size() const { return end - begin; }
  bool contains(int item) const { return begin <= item && item < end; }
};

// Cuts `count` items into `parts` consecutive blocks whose sizes differ by one at most, and returns one.
inline Range block_range(std::int64_t count, int parts, int part) {
  return {static_cast<int>(count * part / parts), static_cast<int>(count * (part + 1) / parts)};
}

}  // namespace Atoll
