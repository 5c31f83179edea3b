// One instance of a batch, and its solution.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "kernels/tsp/batch/run.hpp"
#include "support/bytes.hpp"
#include "tsp/instance.hpp"

namespace Atoll::tsp {

// How an instance is searched. Its runs have the seeds seed, seed + 1, and so on.
struct Effort {
  std::uint64_t seed = 0;
  int population = 0;
  int children = 0;
  double adoption = 0;
  RunLimits limits;
  // The search ends when this many runs have found the best length, or after max_runs.
  int agreeing_runs = 1;
  int max_runs = 1;
};

// It must have passed the API's checks.
struct Task {
  Instance instance;
  bool open = false;
  int start = kNoCity;
  int end = kNoCity;
  Tour warm_start;
  Effort effort;
};

// A task whose data is not parsed yet. Any thread may load it.
struct PendingTask {
  std::int64_t index = 0;
  std::function<Task()> load;
};

// Lengths are in the instance's units.
struct Solution {
  std::int64_t index = 0;
  Tour tour;
  double length = 0;
  bool passable = true;
  std::int32_t runs = 0;   // 0 for an instance that needs no search
  double mean_length = 0;  // these two are over the runs
  double worst_length = 0;
  std::int64_t evaluations = 0;
};

// For messages and for the journal, whose format docs/checkpoints.md gives.
inline void put_solution(ByteWriter& writer, const Solution& solution) {
  writer.put(solution.index).put(solution.length).put(solution.mean_length).put(solution.worst_length);
  writer.put(solution.evaluations).put(solution.runs).put(std::int32_t{solution.passable});
  writer.put_array(solution.tour);
}

inline Solution get_solution(ByteReader& reader) {
  Solution solution;
  solution.index = reader.get<std::int64_t>();
  solution.length = reader.get<double>();
  solution.mean_length = reader.get<double>();
  solution.worst_length = reader.get<double>();
  solution.evaluations = reader.get<std::int64_t>();
  solution.runs = reader.get<std::int32_t>();
  solution.passable = reader.get<std::int32_t>() != 0;
  solution.tour = reader.get_array<int>();
  return solution;
}

}  // namespace Atoll::tsp
