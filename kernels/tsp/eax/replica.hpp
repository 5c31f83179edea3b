// A replica is one worker's copy of an island's population, on the CPU or on a GPU. It breeds the pairs whose
// parent A it owns, and follows the other individuals by applying the edits of the other replicas. All
// pointers and vectors in this interface are to host memory.
#pragma once

#include <memory>
#include <vector>

#include "kernels/tsp/eax/edits.hpp"
#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

// The four constants below are bytes for each city. The first covers the candidates, their distances and
// their counters, plus 64 for coordinates, fixed edges, hashed counters and a staged tour.
inline constexpr std::size_t kBytesPerReplica = kCandidates * (2 * sizeof(int) + sizeof(Cost)) + 64;
inline constexpr std::size_t kBytesPerIndividual = sizeof(Neighbours);
// On top of kBytesPerIndividual: an ArrayTour, and room for edits.
inline constexpr std::size_t kBytesPerOwnedIndividual =
    2 * sizeof(int) + sizeof(Cost) + sizeof(NeighbourEdit) + kFrequencyEditsPerCity * sizeof(FrequencyEdit);
// An upper bound for a BreedingWorkspace.
inline constexpr std::size_t kBytesPerTeam = 84;

// At most. Many small teams are best, because much of a pair's work is done by one lane.
inline constexpr int kTeamsPerMultiprocessor = 8;

struct Edits {
  std::vector<NeighbourEdit> neighbours;
  std::vector<FrequencyEdit> frequencies;
};

class Replica {
 public:
  virtual ~Replica() = default;

  // Gives initial tours to the owned individuals first .. first + count - 1, and writes their lengths.
  virtual void initialise(const RandomKey& random_key, int first, int count, Cost* lengths) = 0;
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
