#include "kernels/common/arena.hpp"
#include "kernels/common/check.cuh"
#include "kernels/vrp/annealer.hpp"
#include "kernels/vrp/devices.hpp"

namespace Atoll::vrp {
namespace {

using Link = std::uint16_t;

constexpr int kWarpsPerTable = 16;

// The regions of a launch, from `first` on.
struct DeviceRegions {
  const Model* models;
  const Region* regions;
  LegTable* tables;
  int tables_per_region;
  int first;

  __device__ LegTable* tables_of(int index) const { return tables + index * tables_per_region; }
};

// A block for each region.
__global__ void tabulate_regions(DeviceRegions all) {
  const Region& region = all.regions[blockIdx.x];
  const Model model = all.models[region.model];
  for (int position = BlockCrew::index(); position < region.positions(); position += kWarpsPerTable)
    tabulate(WarpTeam(), model, region, position, all.tables_of(blockIdx.x));
}

// Dynamic shared memory has each warp's scratch, and then a copy of the board's state if a round takes turns.
template <bool kTimed>
std::size_t dynamic_shared_bytes(int warps, int width) {
  return warps * sizeof(MoveScratch<Link, kTimed>) + (warps < width ? sizeof(RouteState<Link, kTimed>) : 0);
}

// A block for each trial. Registers are limited so that a multiprocessor holds the widest.
template <bool kTimed>
__global__ void __launch_bounds__(kMaxWidth* kWarpSize)
    anneal_regions(DeviceRegions all, const Trial* trials, Outcome* outcomes) {
  using State = RouteState<Link, kTimed>;
  __shared__ Board<WarpTeam, Link, kTimed> board;
  extern __shared__ int4 dynamic_shared[];
  auto* const scratches = reinterpret_cast<MoveScratch<Link, kTimed>*>(dynamic_shared);
  const Trial& trial = trials[blockIdx.x];
  State& start_of_round = BlockCrew::size() < trial.annealing.width
                              ? *reinterpret_cast<State*>(scratches + BlockCrew::size())
                              : board.state;
  const int index = trial.region - all.first;
  const Region& region = all.regions[index];
  Annealer<BlockCrew, Link, kTimed>(region, all.tables_of(index), all.models[region.model].is_directed, board,
                                    start_of_round, scratches[BlockCrew::index()])
      .run(trial, outcomes[blockIdx.x]);
}

// With a warp for each move of a round, or as many as shared memory has room for.
template <bool kTimed>
gpu::Grid grid_for(int trials, int width) {
  gpu::allow_all_shared_memory(anneal_regions<kTimed>);
  const std::size_t room = gpu::current().shared_memory - sizeof(Board<WarpTeam, Link, kTimed>);
  int warps = width;
  while (width % warps != 0 || dynamic_shared_bytes<kTimed>(warps, width) > room) --warps;
  return {trials, warps * kWarpSize, dynamic_shared_bytes<kTimed>(warps, width)};
}

template <bool kTimed>
int resident_warps() {
  const gpu::Grid grid = grid_for<kTimed>(1, kMaxWidth);
  return gpu::resident_blocks(anneal_regions<kTimed>, grid.threads, grid.shared_bytes) * grid.threads /
         kWarpSize;
}

// Calls visit(pointer, length) for each array that the model has.
template <class Visit>
void for_each_array(Model& model, Visit visit) {
  geo::Metric& metric = model.legs.metric;
  const std::size_t places = metric.size;
  if (metric.points != nullptr) visit(metric.points, places);
  if (metric.heights != nullptr) visit(metric.heights, places);
  if (metric.matrix != nullptr) visit(metric.matrix, places * places);
}

}  // namespace

int GpuAnnealer::concurrent_moves(bool is_timed) {
  return is_timed ? resident_warps<true>() : resident_warps<false>();
}

void GpuAnnealer::load(const std::vector<Model>& models) {
  views_ = models;
  Arena sizing;
  for (Model& model : views_)
    for_each_array(model,
                   [&](auto* items, std::size_t count) { sizing.allocate<char>(count * sizeof(*items)); });
  Arena arena(at_least(sizing.global_bytes(), arrays_));
  for (Model& model : views_) {
    for_each_array(model, [&](auto*& items, std::size_t count) {
      auto* const copy = arena.allocate<std::decay_t<decltype(*items)>>(count);
      stream_.copy(copy, items, count);
      items = copy;
    });
  }
  stream_.copy(at_least(models.size(), models_), views_.data(), models.size());
  stream_.wait();
}

void GpuAnnealer::anneal(const Region* regions, const Trial* trials, int count, Outcome* outcomes) {
  if (count == 0) return;
  const bool is_timed = views_.front().is_timed;
  int tables_per_region = 1;
  for (const Model& model : views_)
    tables_per_region = std::max(tables_per_region, model.tables_per_region());
  const int first = trials[0].region;
  const int used = trials[count - 1].region + 1 - first;
  stream_.copy(at_least(used, regions_), regions + first, used);
  stream_.copy(at_least(count, trials_), trials, count);
  const DeviceRegions all{models_.data(), regions_.data(), at_least(used * tables_per_region, tables_),
                          tables_per_region, first};
  gpu::launch(tabulate_regions, {used, kWarpsPerTable * kWarpSize}, stream_, all);
  const int width = trials[0].annealing.width;
  gpu::launch(is_timed ? anneal_regions<true> : anneal_regions<false>,
              is_timed ? grid_for<true>(count, width) : grid_for<false>(count, width), stream_, all,
              trials_.data(), at_least(count, outcomes_));
  stream_.copy(outcomes, outcomes_.data(), count);
  stream_.wait();
}

}  // namespace Atoll::vrp
