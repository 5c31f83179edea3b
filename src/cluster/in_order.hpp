// Parallel work on a stream of any length, with its results in order.
#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <vector>

#include "cluster/threads.hpp"

namespace Atoll {

// Calls next() until it returns an empty task. The tasks run on all threads, a few at a time. next() and
// consume() run on the calling thread. Of several tasks that throw, the first one's exception is rethrown.
template <class Result>
void run_in_order(int threads, const std::function<std::function<Result()>()>& next,
                  const std::function<void(Result)>& consume) {
  constexpr int kTasksPerThread = 32;
  for (bool more = true; more;) {
    std::vector<std::function<Result()>> tasks;
    while (more && std::ssize(tasks) < kTasksPerThread * threads) {
      more = static_cast<bool>(tasks.emplace_back(next()));
    }
    if (!more) tasks.pop_back();

    std::vector<std::optional<Result>> results(tasks.size());
    std::vector<std::exception_ptr> failures(tasks.size());
    parallel_for(threads, std::ssize(tasks), [&](std::int64_t index, int /*thread*/) {
      try {
        results[index] = tasks[index]();
      } catch (...) {
        failures[index] = std::current_exception();
      }
    });
    for (std::size_t index = 0; index < tasks.size(); ++index) {
      if (failures[index]) std::rethrow_exception(failures[index]);
      consume(std::move(results[index]).value());
    }
  }
}

}  // namespace Atoll
