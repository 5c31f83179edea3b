// The kernels of EAX, for gpu_replica.cu alone. They only give teams their work: the algorithms are the
// templates that the CPU runs too.
#pragma once

#include <cstddef>

#include "kernels/tsp/eax/breeder.hpp"
#include "kernels/tsp/eax/pair_team.cuh"
#include "kernels/tsp/eax/tour_initialiser.hpp"

namespace Atoll::tsp::kernels {

// The lengths of the two EditLists.
struct EditCounts {
  int neighbours;
  int frequencies;
};

// Gives initial tours to the individuals first .. first + count - 1. A block is one warp, and makes one tour
// at a time.
static __global__ void initialise_tours(const __grid_constant__ Population population, BlockMemory memory,
                                        RandomKey random_key, int first, int count, Cost* lengths,
                                        const CancelFlag* cancel) {
  Arena arena = memory.arena();
  const TwoOptWorkspace workspace(arena, population.graph.cities);
  TourInitialiser<WarpTeam> initialiser(WarpTeam(), population.graph, workspace, population.size, cancel);
  for (int index = blockIdx.x; index < count; index += gridDim.x) {
    const int* const tour = initialiser.make_tour(Random(random_key, first + index, Purpose::kInitial));
    if (tour == nullptr) return;
    const Cost length = population.set_tour(WarpTeam(), first + index, tour);
    if (WarpTeam::is_leader()) lengths[index] = length;
  }
}

inline constexpr int kWidestTeamThreads = 1024;
using WidestTeam = BlockTeam<kWidestTeamThreads / kWarpSize>;

// For one block.
static __global__ __launch_bounds__(kWidestTeamThreads) void set_tour(
    const __grid_constant__ Population population, int individual, const int* tour, Cost* length) {
  const Cost tour_length = population.set_tour(WidestTeam(), individual, tour);
  if (WidestTeam::is_leader()) *length = tour_length;
}

// Breeds the pair of each owned individual. Pairs differ widely in cost, so a block starts with the pair of
// its own index and then takes the next that is free. `pairs_taken` and the edit counts must start at 0.
static __global__ __launch_bounds__(kMaxThreadsPerPair, kWarpsPerMultiprocessor / kMaxWarps) void breed_pairs(
    const __grid_constant__ Population population, const __grid_constant__ GenerationPlan plan,
    BlockMemory memory, const Pairing* pairings, PairResult* results, EditLists edits, int* pairs_taken) {
  const BreedingWorkspace& workspace = make_breeding_workspace(memory, population.graph.cities);
  int index = blockIdx.x;
  while (index < population.owned) {
    const int parent_a = population.first_owned + index;
    Breeder<PairTeam> breeder(PairTeam(), population, plan, workspace, parent_a, pairings[index]);
    const PairResult result = breeder.breed(edits);
    if (PairTeam::is_leader()) results[index] = result;
    index = gridDim.x + PairTeam::broadcast(PairTeam::is_leader() ? atomicAdd(pairs_taken, 1) : 0);
  }
}

// For any grid. It also reports the lists' lengths, which saves the host a copy.
static __global__ void apply_edits(const __grid_constant__ Population population, EditLists edits,
                                   EditCounts* applied) {
  const EditCounts counts{*edits.neighbours.count, *edits.frequencies.count};
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread == 0) *applied = counts;
  for (int i = thread; i < counts.neighbours; i += gridDim.x * blockDim.x) {
    const NeighbourEdit& edit = edits.neighbours.items[i];
    edit.target(population) = edit.neighbours;
  }
  for (int i = thread; i < counts.frequencies; i += gridDim.x * blockDim.x) {
    const FrequencyEdit edit = edits.frequencies.items[i];
    atomicAdd(&population.edge_frequencies[edit.counter()], edit.change());
  }
}

}  // namespace Atoll::tsp::kernels
