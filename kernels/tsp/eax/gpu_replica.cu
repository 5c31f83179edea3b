// A replica on a GPU. The population stays on the device. A generation is two kernels, breed_pairs and
// apply_edits, and one wait. The few bytes that the host sends and receives for each pair lie in pinned
// memory, which the kernels address directly.
#include <algorithm>

#include "kernels/common/check.cuh"
#include "kernels/tsp/eax/device_graph.hpp"
#include "kernels/tsp/eax/gpu_kernels.cuh"
#include "kernels/tsp/eax/replica.hpp"

namespace Atoll::tsp {
namespace {

using kernels::BlockMemory;
using kernels::EditCounts;

constexpr int kEditThreads = 256;

// Adjacent in device memory, so that one call zeroes them.
struct Counters {
  EditCounts edits;
  int pairs_taken;
};

class GpuReplica : public Replica {
 public:
  GpuReplica(std::shared_ptr<const DeviceGraph> graph, const Population& shape)
      : graph_(std::move(graph)),
        population_(shape),
        cities_(graph_->view().cities),
        teams_(GpuTeams::for_pairs(shape.owned, graph_->view().cities, gpu::current().multiprocessors)) {
    gpu::allow_all_shared_memory(kernels::initialise_tours);
    gpu::allow_all_shared_memory(kernels::breed_pairs);
    breeder_memory_ = memory_for<BreedingWorkspace>(teams_.warps, teams_.warps);
    const std::size_t workspace_bytes = teams_.count * breeder_memory_.global_bytes;
    size_initialisers(workspace_bytes);
    const std::size_t owned = shape.owned;
    gpu::require_memory(population_bytes(graph_->view().cities, shape.size, shape.owned) + workspace_bytes);
    cancel_[0] = {};

    population_.graph = graph_->view();
    population_.neighbours = allocate_zeroed<Neighbours>(cities_ * shape.size);
    population_.edge_frequencies = allocate_zeroed<int>(cities_ * kCountersPerCity);
    entropy_ = gpu::DeviceBuffer<Cost>(shape.entropy, shape.size + 1);
    population_.entropy = entropy_.data();
    population_.array_tours = {allocate<int>(cities_ * owned), allocate<int>(cities_ * owned),
                               allocate<Cost>(cities_ * owned),
                               allocate<int>(count_stretches(graph_->view().cities) * owned)};

    // The two kernels never run at the same time.
    breeder_memory_.global = allocate<char>(workspace_bytes);
    initialiser_memory_.global = breeder_memory_.global;
    counters_ = allocate<Counters>(1);
    edits_.neighbours = {allocate<NeighbourEdit>(edit_capacity()), &counters_->edits.neighbours};
    edits_.frequencies = {
        allocate<FrequencyEdit>(max_frequency_edits(graph_->view().cities) * std::max<std::size_t>(owned, 1)),
        &counters_->edits.frequencies};
    staged_tour_ = allocate<int>(cities_);

    // A replica may own nothing, and set_tour still needs a length.
    pairings_ = {owned + 1, /*pinned=*/true};
    results_ = {owned + 1, /*pinned=*/true};
    lengths_ = {owned + 1, /*pinned=*/true};
  }

  // Initial tours of a million cities take seconds, for which a stop need not wait.
  ~GpuReplica() override {
    cancel_[0].set();
    cudaStreamSynchronize(stream_.handle());  // an error has been reported, or no longer matters
  }

  bool initialise(const RandomKey& random_key, int first, int count, Cost* lengths, double seconds) override {
    if (!is_initialising_) {
      const gpu::Grid grid{std::min(count, initialisers_), kWarpSize, initialiser_memory_.shared_bytes};
      gpu::launch(kernels::initialise_tours, grid, stream_, population_, initialiser_memory_, random_key,
                  first, count, lengths_.data(), cancel_.data());
    }
    is_initialising_ = !stream_.wait_for(seconds);
    if (!is_initialising_) std::copy_n(lengths_.data(), count, lengths);
    return !is_initialising_;
  }

  Cost set_tour(int individual, const int* tour) override {
    stream_.copy(staged_tour_, tour, cities_);
    gpu::launch(kernels::set_tour, {1, kernels::kWidestTeamThreads}, stream_, population_, individual,
                staged_tour_, lengths_.data());
    stream_.wait();
    return lengths_[0];
  }

  void breed(const GenerationPlan& plan, const Pairing* pairings) override {
    std::copy_n(pairings, population_.owned, pairings_.data());
    stream_.zero_bytes(counters_, sizeof(Counters));
    const gpu::Grid grid{teams_.count, kWarpSize * teams_.warps, breeder_memory_.shared_bytes};
    gpu::launch(kernels::breed_pairs, grid, stream_, population_, plan, breeder_memory_, pairings_.data(),
                results_.data(), edits_, &counters_->pairs_taken);
    launch_apply_edits();
  }

  void collect(PairResult* results) override {
    stream_.wait();
    std::copy_n(results_.data(), population_.owned, results);
  }

  Edits edits() override {
    const EditCounts counts = applied_counts_[0];
    return {gpu::download(edits_.neighbours.items, counts.neighbours, stream_),
            gpu::download(edits_.frequencies.items, counts.frequencies, stream_)};
  }

  // The other replica may own more individuals than this one, so its edits are taken in batches.
  void apply(const Edits& edits) override {
    const std::size_t longest = std::max(edits.neighbours.size(), edits.frequencies.size());
    for (std::size_t first = 0; first < longest; first += edit_capacity()) {
      uploaded_counts_.neighbours = upload_batch(edits.neighbours, first, edits_.neighbours.items);
      uploaded_counts_.frequencies = upload_batch(edits.frequencies, first, edits_.frequencies.items);
      stream_.copy(&counters_->edits, &uploaded_counts_, 1);
      launch_apply_edits();
      stream_.wait();
    }
  }

  std::vector<int> order(int individual) override {
    return gpu::download(population_.array_tour_of(individual).order, cities_, stream_);
  }
  std::vector<Neighbours> neighbours(int individual) override {
    return gpu::download(population_.neighbours_of(individual), cities_, stream_);
  }
  std::vector<int> edge_frequencies() override {
    return gpu::download(population_.edge_frequencies, cities_ * kCountersPerCity, stream_);
  }

 private:
  // The capacity of the list of NeighbourEdits. The other list is no shorter.
  std::size_t edit_capacity() const {
    return max_neighbour_edits(graph_->view().cities) * std::max(population_.owned, 1);
  }

  // The sizes of one block's buffers for a workspace, found by constructing it in an arena that only counts.
  // The block has the shared memory of so many warps.
  template <class Workspace, class... Arguments>
  BlockMemory memory_for(int warps, Arguments... arguments) const {
    Arena counter(nullptr, nullptr, kernels::shared_capacity(warps));
    static_cast<void>(Workspace(counter, static_cast<int>(cities_), arguments...));
    return {nullptr, counter.global_bytes(), counter.shared_bytes()};
  }

  // An initialiser is one warp and needs less memory than a team, so more of them fit in the teams' place.
  void size_initialisers(std::size_t workspace_bytes) {
    const int multiprocessors = gpu::current().multiprocessors;
    const int wanted = std::min(population_.owned, multiprocessors * kWarpsPerMultiprocessor);
    initialiser_memory_ = memory_for<TwoOptWorkspace>(kWarpsPerMultiprocessor /
                                                      std::max(1, divide_up(wanted, multiprocessors)));
    initialisers_ = static_cast<int>(std::min<std::size_t>(
        wanted, workspace_bytes / std::max<std::size_t>(initialiser_memory_.global_bytes, 1)));
  }

  // Device memory that lives as long as the replica.
  template <class T>
  T* allocate(std::size_t count) {
    allocations_.push_back(gpu::allocate_device(count * sizeof(T)));
    return static_cast<T*>(allocations_.back().get());
  }

  template <class T>
  T* allocate_zeroed(std::size_t count) {
    T* const items = allocate<T>(count);
    stream_.zero_bytes(items, count * sizeof(T));
    return items;
  }

  // Queues a copy of up to edit_capacity() items from `first` on, and returns their number. The caller must
  // wait for the stream while the items are alive.
  template <class T>
  int upload_batch(const std::vector<T>& items, std::size_t first, T* device_items) const {
    first = std::min(first, items.size());
    const std::size_t count = std::min(items.size() - first, edit_capacity());
    stream_.copy(device_items, items.data() + first, count);
    return static_cast<int>(count);
  }

  void launch_apply_edits() {
    gpu::launch(kernels::apply_edits, {gpu::current().multiprocessors, kEditThreads}, stream_, population_,
                edits_, applied_counts_.data());
  }

  std::shared_ptr<const DeviceGraph> graph_;
  Population population_;
  std::size_t cities_;
  GpuTeams teams_;
  int initialisers_ = 0;  // blocks
  bool is_initialising_ = false;
  gpu::Stream stream_;

  // In device memory.
  std::vector<std::shared_ptr<void>> allocations_;
  gpu::DeviceBuffer<Cost> entropy_;
  BlockMemory initialiser_memory_{};
  BlockMemory breeder_memory_{};
  Counters* counters_ = nullptr;
  EditLists edits_;
  int* staged_tour_ = nullptr;

  // In host memory.
  gpu::HostBuffer<Pairing> pairings_;
  gpu::HostBuffer<PairResult> results_;
  gpu::HostBuffer<Cost> lengths_;
  gpu::HostBuffer<CancelFlag> cancel_{1, /*pinned=*/true};
  gpu::HostBuffer<EditCounts> applied_counts_{1, /*pinned=*/true};
  EditCounts uploaded_counts_{};  // not a local, because an asynchronous copy reads it
};

}  // namespace

std::shared_ptr<const DeviceGraph> upload(const Graph& graph) { return std::make_shared<DeviceGraph>(graph); }

std::unique_ptr<Replica> make_gpu_replica(const std::shared_ptr<const DeviceGraph>& graph,
                                          const Population& shape) {
  return std::make_unique<GpuReplica>(graph, shape);
}

}  // namespace Atoll::tsp
