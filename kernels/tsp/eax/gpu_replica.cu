// EAX on a GPU. The population stays on the device. A generation is two kernels and one wait: a block breeds
// each pair, with a warp to a child, and then the winners' edits are applied. The few bytes that the host
// sends and receives for each pair lie in pinned memory that the kernels address directly.
#include <algorithm>

#include "kernels/common/check.cuh"
#include "kernels/common/team.cuh"
#include "kernels/tsp/device_metric.hpp"
#include "kernels/tsp/eax/breeder.hpp"
#include "kernels/tsp/eax/replica.hpp"
#include "kernels/tsp/eax/start.hpp"

namespace Atoll::tsp {

class DeviceGraph {
 public:
  explicit DeviceGraph(const Graph& host)
      : metric_(host.metric),
        candidates_(host.candidates, std::size_t(host.cities) * kCandidates),
        distances_(host.candidate_distances, std::size_t(host.cities) * kCandidates),
        view_{metric_.view(), host.cities, candidates_.data(), distances_.data()} {
    if (host.fixed != nullptr) view_.fixed = (fixed_ = {host.fixed, std::size_t(host.cities)}).data();
  }

  const Graph& view() const { return view_; }

 private:
  DeviceMetric metric_;
  gpu::DeviceBuffer<int> candidates_;
  gpu::DeviceBuffer<Cost> distances_;
  gpu::DeviceBuffer<Links> fixed_;
  Graph view_;
};

namespace {

constexpr int kWarps = 8;
constexpr int kThreads = 256;
constexpr int kTallies = 3;  // relinks, recounts, and pairs taken
using PairTeam = BlockTeam<kWarps>;

// Each block's share of the working memory.
struct Scratch {
  char* ample;
  std::size_t ample_bytes;
  std::size_t fast_bytes;

  __device__ Arena arena() const {
    extern __shared__ uint4 shared_memory[];
    return Arena(ample + blockIdx.x * ample_bytes, reinterpret_cast<char*>(shared_memory), fast_bytes);
  }
};

__global__ void start_members(const __grid_constant__ Population population, Scratch scratch,
                              RandomKey random_key, int first, int count, Cost* lengths) {
  Arena arena = scratch.arena();
  Starter<WarpTeam> starter({}, population.graph, {arena, population.graph.cities}, population.size);
  for (int index = blockIdx.x; index < count; index += gridDim.x) {
    const int* const tour = starter.draw(Random(random_key, first + index, Purpose::kInitial));
    const Cost length = population.install(WarpTeam(), first + index, tour);
    if (WarpTeam::leads()) lengths[index] = length;
  }
}

__global__ void install_member(const __grid_constant__ Population population, int member, const int* tour,
                               Cost* length) {
  const Cost found = population.install(PairTeam(), member, tour);
  if (PairTeam::leads()) *length = found;
}

__global__ __launch_bounds__(32 * kWarps, kTeamsPerMultiprocessor) void breed_pairs(
    const __grid_constant__ Population population, const __grid_constant__ GenerationPlan plan,
    Scratch scratch, const Mating* matings, Offspring* offspring, EditLists edits, int* pairs_taken) {
  Arena arena = scratch.arena();
  const BreedingMemory memory(arena, population.graph.cities, kWarps);
  for (int index = blockIdx.x; index < population.owned;
       index = gridDim.x + PairTeam::share(PairTeam::leads() ? atomicAdd(pairs_taken, 1) : 0)) {
    const Offspring result =
        Breeder<PairTeam>({}, population, plan, memory, population.first_owned + index, matings[index])
            .breed(edits);
    if (PairTeam::leads()) offspring[index] = result;
  }
}

__global__ void apply_edits(const __grid_constant__ Population population, EditLists edits,
                            int* counts_for_host) {
  const int relinks = *edits.relinks.count;
  const int recounts = *edits.recounts.count;
  const int first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first == 0) {
    counts_for_host[0] = relinks;
    counts_for_host[1] = recounts;
  }
  for (int i = first; i < relinks; i += gridDim.x * blockDim.x)
    edits.relinks.items[i].place_in(population) = edits.relinks.items[i].links;
  for (int i = first; i < recounts; i += gridDim.x * blockDim.x)
    atomicAdd(&population.edge_counts[edits.recounts.items[i].counter()], edits.recounts.items[i].change());
}

class GpuReplica : public Replica {
 public:
  GpuReplica(std::shared_ptr<const DeviceGraph> graph, const Population& shape)
      : graph_(std::move(graph)), population_(shape), cities_(graph_->view().cities) {
    const std::size_t owned = shape.owned;
    gpu::allow_all_shared_memory(start_members);
    gpu::allow_all_shared_memory(breed_pairs);
    blocks_ = std::min(shape.owned, gpu::current().multiprocessors * kTeamsPerMultiprocessor);
    const std::size_t fast_bytes = gpu::current().shared_memory / kTeamsPerMultiprocessor - 2048;
    starting_ = measure<StartMemory>(fast_bytes);
    breeding_ = measure<BreedingMemory>(fast_bytes, kWarps);
    const std::size_t scratch_bytes = blocks_ * std::max(starting_.ample_bytes, breeding_.ample_bytes);
    gpu::require_memory(cities_ * (shape.size * kBytesPerMember + owned * kBytesPerOwnedMember) +
                        scratch_bytes);

    population_.graph = graph_->view();
    population_.links = zeroed<Links>(cities_ * shape.size);
    population_.edge_counts = zeroed<int>(counters());
    population_.entropy = (entropy_ = {shape.entropy, std::size_t(shape.size) + 1}).data();
    population_.layouts = {allocate<int>(cities_ * owned), allocate<int>(cities_ * owned),
                           allocate<Cost>(cities_ * owned)};
    starting_.ample = breeding_.ample = allocate<char>(scratch_bytes);
    tallies_ = allocate<int>(kTallies);
    edits_ = {{allocate<Relink>(room()), tallies_}, {allocate<Recount>(2 * room()), tallies_ + 1}};
    tour_ = allocate<int>(cities_);
    matings_ = {owned + 1, true};
    offspring_ = {owned + 1, true};
    lengths_ = {owned + 1, true};
  }

  void start(const RandomKey& random_key, int first, int count, Cost* lengths) override {
    gpu::launch(start_members, {std::min(count, blocks_), 32, starting_.fast_bytes}, stream_, population_,
                starting_, random_key, first, count, lengths_.data());
    stream_.wait();
    std::copy_n(lengths_.data(), count, lengths);
  }

  Cost install(int member, const int* tour) override {
    stream_.copy(tour_, tour, cities_);
    gpu::launch(install_member, {1, 32 * kWarps}, stream_, population_, member, tour_, lengths_.data());
    stream_.wait();
    return lengths_[0];
  }

  void breed(const GenerationPlan& plan, const Mating* matings) override {
    std::copy_n(matings, population_.owned, matings_.data());
    stream_.zero_bytes(tallies_, kTallies * sizeof(int));
    gpu::launch(breed_pairs, {blocks_, 32 * kWarps, breeding_.fast_bytes}, stream_, population_, plan,
                breeding_, matings_.data(), offspring_.data(), edits_, tallies_ + 2);
    apply_listed();
  }

  void collect(Offspring* offspring) override {
    stream_.wait();
    std::copy_n(offspring_.data(), population_.owned, offspring);
  }

  Edits edits() override {
    return {download(edits_.relinks.items, listed_[0]), download(edits_.recounts.items, listed_[1])};
  }

  void apply(const Edits& edits) override {
    for (std::size_t done = 0; done < std::max(edits.relinks.size(), edits.recounts.size()); done += room()) {
      upload(edits.relinks, done, edits_.relinks);
      upload(edits.recounts, done, edits_.recounts);
      apply_listed();
      stream_.wait();
    }
  }

  std::vector<int> order(int member) override {
    return download(population_.layout_of(member).order, cities_);
  }
  std::vector<Links> links(int member) override { return download(population_.links_of(member), cities_); }
  std::vector<int> edge_counts() override { return download(population_.edge_counts, counters()); }

 private:
  std::size_t counters() const { return cities_ * (kCandidates + kFarCounters); }
  std::size_t room() const { return cities_ * std::max(population_.owned, 1); }

  template <class Memory, class... More>
  Scratch measure(std::size_t fast_bytes, More... more) const {
    Arena counter(nullptr, nullptr, fast_bytes);
    static_cast<void>(Memory(counter, static_cast<int>(cities_), more...));
    return {nullptr, counter.ample_used(), counter.fast_used()};
  }

  template <class T>
  T* allocate(std::size_t count) {
    return static_cast<T*>(allocations_.emplace_back(gpu::allocate_device(count * sizeof(T))).get());
  }

  template <class T>
  T* zeroed(std::size_t count) {
    T* const items = allocate<T>(count);
    stream_.zero_bytes(items, count * sizeof(T));
    return items;
  }

  template <class T>
  std::vector<T> download(const T* items, std::size_t count) const {
    std::vector<T> copy(count);
    stream_.copy(copy.data(), items, count);
    stream_.wait();
    return copy;
  }

  // As many of the items from `first` on as there is room for.
  template <class T>
  void upload(const std::vector<T>& items, std::size_t first, const SharedList<T>& list) const {
    first = std::min(first, items.size());
    const auto count = static_cast<int>(std::min(items.size() - first, room()));
    stream_.copy(list.items, items.data() + first, count);
    stream_.copy(list.count, &count, 1);
  }

  void apply_listed() {
    gpu::launch(apply_edits, {gpu::current().multiprocessors, kThreads}, stream_, population_, edits_,
                listed_.data());
  }

  std::shared_ptr<const DeviceGraph> graph_;
  Population population_;
  std::size_t cities_;
  gpu::Stream stream_;
  std::vector<std::shared_ptr<void>> allocations_;
  gpu::DeviceBuffer<Cost> entropy_;
  int blocks_ = 0;
  Scratch starting_{};
  Scratch breeding_{};
  int* tallies_ = nullptr;
  EditLists edits_;
  int* tour_ = nullptr;
  gpu::HostBuffer<Mating> matings_;
  gpu::HostBuffer<Offspring> offspring_;
  gpu::HostBuffer<Cost> lengths_;
  gpu::HostBuffer<int> listed_{2, true};
};

}  // namespace

std::shared_ptr<const DeviceGraph> upload(const Graph& graph) { return std::make_shared<DeviceGraph>(graph); }

std::unique_ptr<Replica> make_gpu_replica(const std::shared_ptr<const DeviceGraph>& graph,
                                          const Population& shape) {
  return std::make_unique<GpuReplica>(graph, shape);
}

}  // namespace Atoll::tsp
