#include "tsp/eax/cpu_replica.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <span>
#include <vector>

#include "cluster/threads.hpp"
#include "kernels/tsp/eax/breeder.hpp"
#include "kernels/tsp/eax/tour_initialiser.hpp"
#include "support/stopwatch.hpp"

namespace Atoll::tsp {
namespace {

// Enough to hide the latency of memory, and few enough that the prefetched lines stay in the cache.
constexpr std::size_t kEditsPerTask = 1024;

// For arrays that are sized for the worst case: pages that are never touched cost nothing.
template <class T>
using UninitialisedArray = std::unique_ptr<T[]>;

// The tour lies in `memory`, which has room for a TwoOptWorkspace.
const int* make_tour_in(char* memory, const Population& shape, const RandomKey& random_key, int individual) {
  Arena arena(memory);
  const TwoOptWorkspace workspace(arena, shape.graph.cities);
  TourInitialiser<SerialTeam> initialiser(SerialTeam(), shape.graph, workspace, shape.size,
                                          /*cancel=*/nullptr);
  return initialiser.make_tour(Random(random_key, individual, Purpose::kInitial));
}

class CpuReplica : public Replica {
 public:
  CpuReplica(const Population& shape, int threads)
      : population_(shape),
        cities_(shape.graph.cities),
        threads_(threads),
        neighbours_(cities_ * shape.size),
        edge_frequencies_(cities_ * kCountersPerCity),
        order_(new int[cities_ * shape.owned]),
        position_(new int[cities_ * shape.owned]),
        longest_edge_(new Cost[cities_ * shape.owned]),
        outposts_(new int[std::size_t(count_stretches(shape.graph.cities)) * shape.owned]),
        neighbour_edits_(new NeighbourEdit[max_neighbour_edits(shape.graph.cities) * shape.owned]),
        frequency_edits_(new FrequencyEdit[max_frequency_edits(shape.graph.cities) * shape.owned]),
        results_(shape.owned) {
    population_.neighbours = neighbours_.data();
    population_.edge_frequencies = edge_frequencies_.data();
    population_.array_tours = {order_.get(), position_.get(), longest_edge_.get(), outposts_.get()};
    // A TwoOptWorkspace is smaller, and uses the same memory.
    Arena counter;
    static_cast<void>(BreedingWorkspace(counter, shape.graph.cities, /*subteam_count=*/1));
    for (int thread = 0; thread < threads; ++thread)
      workspaces_.emplace_back(new char[counter.global_bytes()]);
  }

  bool initialise(const RandomKey& random_key, int first, int count, Cost* lengths,
                  double /*seconds*/) override {
    parallel_for(threads_, count, [&](std::int64_t index, int thread) {
      const auto individual = static_cast<int>(first + index);
      lengths[index] =
          set_tour(individual, make_tour_in(workspaces_[thread].get(), population_, random_key, individual));
    });
    return true;
  }

  Cost set_tour(int individual, const int* tour) override {
    return population_.set_tour(SerialTeam(), individual, tour);
  }

  void breed(const GenerationPlan& plan, const Pairing* pairings) override {
    plan_ = plan;
    pairings_ = pairings;
    pairs_taken_ = 0;
    neighbour_edit_count_ = 0;
    frequency_edit_count_ = 0;
  }

  bool breed_for(double seconds) override {
    if (pairs_taken_ >= population_.owned) return true;
    const Stopwatch watch;
    const EditLists lists{{neighbour_edits_.get(), &neighbour_edit_count_},
                          {frequency_edits_.get(), &frequency_edit_count_}};
    in_parallel(threads_, [&](int thread) {
      for (int index = pairs_taken_++; index < population_.owned; index = pairs_taken_++) {
        Arena arena(workspaces_[thread].get());
        const BreedingWorkspace workspace(arena, population_.graph.cities, /*subteam_count=*/1);
        Breeder<SerialTeam> breeder(SerialTeam(), population_, plan_, workspace,
                                    population_.first_owned + index, pairings_[index]);
        results_[index] = breeder.breed(lists);
        if (watch.seconds() >= seconds) return;
      }
    });
    return pairs_taken_ >= population_.owned;
  }

  void collect(PairResult* results) override {
    breed_for(std::numeric_limits<double>::infinity());
    apply({neighbour_edits_.get(), std::size_t(neighbour_edit_count_)},
          {frequency_edits_.get(), std::size_t(frequency_edit_count_)});
    std::ranges::copy(results_, results);
  }

  Edits edits() override {
    return {{neighbour_edits_.get(), neighbour_edits_.get() + neighbour_edit_count_},
            {frequency_edits_.get(), frequency_edits_.get() + frequency_edit_count_}};
  }

  void apply(const Edits& edits) override { apply(edits.neighbours, edits.frequencies); }

  std::vector<int> order(int individual) override {
    const int* const first = population_.array_tour_of(individual).order;
    return {first, first + cities_};
  }
  std::vector<Neighbours> neighbours(int individual) override {
    const Neighbours* const first = population_.neighbours_of(individual);
    return {first, first + cities_};
  }
  std::vector<int> edge_frequencies() override { return edge_frequencies_; }

 private:
  // The frequency table fits in one core's cache, so task 0 updates all of it, without atomics. The
  // neighbours do not fit, so the other tasks share their edits, and prefetch before they store.
  void apply(std::span<const NeighbourEdit> neighbour_edits, std::span<const FrequencyEdit> frequency_edits) {
    const auto batches = static_cast<std::int64_t>(divide_up(neighbour_edits.size(), kEditsPerTask));
    parallel_for(threads_, 1 + batches, [&](std::int64_t task, int /*thread*/) {
      if (task == 0) {
        for (const FrequencyEdit edit : frequency_edits) edge_frequencies_[edit.counter()] += edit.change();
        return;
      }
      const std::size_t first = (task - 1) * kEditsPerTask;
      const std::size_t count = std::min(kEditsPerTask, neighbour_edits.size() - first);
      const std::span batch = neighbour_edits.subspan(first, count);
      for (const NeighbourEdit& edit : batch)
        __builtin_prefetch(&edit.target(population_), /*rw=*/1, /*locality=*/2);
      for (const NeighbourEdit& edit : batch) edit.target(population_) = edit.neighbours;
    });
  }

  Population population_;  // a view of the six arrays below
  std::size_t cities_;
  int threads_;
  std::vector<Neighbours> neighbours_;
  std::vector<int> edge_frequencies_;
  UninitialisedArray<int> order_;
  UninitialisedArray<int> position_;
  UninitialisedArray<Cost> longest_edge_;
  UninitialisedArray<int> outposts_;

  // The generation in progress.
  GenerationPlan plan_;
  const Pairing* pairings_ = nullptr;
  std::atomic<int> pairs_taken_ = 0;
  UninitialisedArray<NeighbourEdit> neighbour_edits_;
  UninitialisedArray<FrequencyEdit> frequency_edits_;
  int neighbour_edit_count_ = 0;
  int frequency_edit_count_ = 0;
  std::vector<PairResult> results_;
  std::vector<UninitialisedArray<char>> workspaces_;  // for each thread
};

}  // namespace

std::unique_ptr<Replica> make_cpu_replica(const Population& shape, int threads) {
  return std::make_unique<CpuReplica>(shape, threads);
}

std::vector<int> initial_tour(const Population& shape, const RandomKey& random_key, int individual) {
  Arena counter;
  static_cast<void>(TwoOptWorkspace(counter, shape.graph.cities));
  std::vector<char> memory(counter.global_bytes());
  const int* const tour = make_tour_in(memory.data(), shape, random_key, individual);
  return {tour, tour + shape.graph.cities};
}

}  // namespace Atoll::tsp
