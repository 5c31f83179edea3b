// One worker's copy of an island, on the CPU or on a GPU. It breeds the members that it owns, and keeps up
// with the rest through edits. Pointers and vectors are the host's.
#pragma once

#include <memory>
#include <vector>

#include "kernels/tsp/eax/edits.hpp"
#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

// How many bytes a replica needs for each of its cities: for itself and the graph, for a member, more for an
// owned one, and for a team.
inline constexpr std::size_t kBytesPerReplica = kCandidates * (2 * sizeof(int) + sizeof(Cost)) + 64;
inline constexpr std::size_t kBytesPerMember = sizeof(Links);
inline constexpr std::size_t kBytesPerOwnedMember =
    2 * sizeof(int) + sizeof(Cost) + sizeof(Relink) + 2 * sizeof(Recount);
inline constexpr std::size_t kBytesPerTeam = 84;

// Several small teams, because a pair spends a third of its time in the one lane that traces its cycles.
inline constexpr int kTeamsPerMultiprocessor = 4;

struct Edits {
  std::vector<Relink> relinks;
  std::vector<Recount> recounts;
};

class Replica {
 public:
  virtual ~Replica() = default;

  // Draws `count` owned members from `first` on, and gives their lengths.
  virtual void start(const RandomKey& random_key, int first, int count, Cost* lengths) = 0;
  // Makes a tour a member, owned or not, and returns its length.
  virtual Cost install(int member, const int* tour) = 0;

  // Takes a mating for each owned member. A GPU works on until it is asked for the offspring.
  virtual void breed(const GenerationPlan& plan, const Mating* matings) = 0;
  virtual void collect(Offspring* offspring) = 0;
  // The changes of the latest breeding, which this replica has already applied.
  virtual Edits edits() = 0;
  virtual void apply(const Edits& edits) = 0;

  // Of an owned member.
  virtual std::vector<int> order(int member) = 0;
  virtual std::vector<Links> links(int member) = 0;
  virtual std::vector<int> edge_counts() = 0;
};

// A graph's arrays on one GPU, which all of a worker's replicas share.
class DeviceGraph;
std::shared_ptr<const DeviceGraph> upload(const Graph& graph);

// Of the population, only the sizes and the entropy table are read. The graph's GPU must be current for this
// call and for every call of the replica's.
std::unique_ptr<Replica> make_gpu_replica(const std::shared_ptr<const DeviceGraph>& graph,
                                          const Population& shape);

}  // namespace Atoll::tsp
