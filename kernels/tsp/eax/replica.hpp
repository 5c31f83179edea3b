// A replica is one worker's copy of an island's population, on the CPU or on a GPU. It breeds the pairs whose
// parent A it owns, and follows the other individuals by applying the edits of the other replicas. All
// pointers and vectors in this interface are to host memory.
#pragma once

#include <memory>
#include <vector>

#include "kernels/common/team.hpp"
#include "kernels/tsp/eax/edits.hpp"
#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

// A multiprocessor runs so many warps, which leaves each thread 128 registers. With more, spilled registers
// would crowd the cache.
inline constexpr int kWarpsPerMultiprocessor = 16;

// The blocks that breed on a GPU.
struct GpuTeams {
  int count;
  int warps;  // in each

  // Narrow teams are best, because some of a pair's work is done by one lane. They are widened if all pairs
  // still breed at once, or if so many workspaces would take too much of the memory.
  static GpuTeams for_pairs(int pairs, int cities, int multiprocessors) {
    constexpr int kMaxCitiesPerMultiprocessor = 1 << 22;
    const int most = std::clamp(kMaxCitiesPerMultiprocessor / cities, 1, kWarpsPerMultiprocessor / 2);
    const int each = std::clamp(divide_up(pairs, multiprocessors), 1, most);
    return {std::min(pairs, each * multiprocessors),
            std::min(kWarpsPerMultiprocessor / each, int{kMaxWarps})};
  }
};

// The memory of a replica's tours, edits and frequencies.
inline std::size_t population_bytes(int cities, int size, int owned) {
  const std::size_t count = cities;
  const std::size_t array_tour =
      count * (2 * sizeof(int) + sizeof(Cost)) + count_stretches(cities) * sizeof(int);
  const std::size_t edits = max_neighbour_edits(cities) * sizeof(NeighbourEdit) +
                            max_frequency_edits(cities) * sizeof(FrequencyEdit);
  return count * (kCountersPerCity * sizeof(int) + size * sizeof(Neighbours)) + owned * (array_tour + edits);
}

struct Edits {
  std::vector<NeighbourEdit> neighbours;
  std::vector<FrequencyEdit> frequencies;
};

class Replica {
 public:
  virtual ~Replica() = default;

  // Gives initial tours to the owned individuals first .. first + count - 1, and writes their lengths. A GPU
  // may return false after about `seconds`, and the same call must then be repeated.
  virtual bool initialise(const RandomKey& random_key, int first, int count, Cost* lengths,
                          double seconds) = 0;
  // Stores a tour as an individual, owned or not, and returns its length.
  virtual Cost set_tour(int individual, const int* tour) = 0;

  // Begins a generation. There is a pairing for each owned individual, and they must outlive it. Until it is
  // collected, neighbours() gives the tours as they were before, and order() may give either.
  virtual void breed(const GenerationPlan& plan, const Pairing* pairings) = 0;
  // Works on the generation for about this long, and returns whether only collecting it is left. A GPU needs
  // no help from the host.
  virtual bool breed_for(double /*seconds*/) { return true; }
  // Completes the generation, applies its edits, and writes a result for each owned individual.
  virtual void collect(PairResult* results) = 0;
  // The edits that the latest `breed` made. They must be read before any call of `apply`.
  virtual Edits edits() = 0;
  // Applies another replica's edits.
  virtual void apply(const Edits& edits) = 0;

  // Copies of the arrays of Population. Only an owned individual has an order.
  virtual std::vector<int> order(int individual) = 0;
  virtual std::vector<Neighbours> neighbours(int individual) = 0;
  virtual std::vector<int> edge_frequencies() = 0;
};

// Copies a graph to the current GPU, where all of a worker's replicas share it.
class DeviceGraph;
std::shared_ptr<const DeviceGraph> upload(const Graph& graph);

// Only the sizes and the entropy table of `shape` are read. The graph's GPU must be current during this call
// and during every call of the replica's.
std::unique_ptr<Replica> make_gpu_replica(const std::shared_ptr<const DeviceGraph>& graph,
                                          const Population& shape);

}  // namespace Atoll::tsp
