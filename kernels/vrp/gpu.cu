#include "kernels/common/check.cuh"
#include "kernels/common/team.cuh"
#include "kernels/vrp/annealer.hpp"
#include "kernels/vrp/devices.hpp"

namespace Atoll::vrp {
namespace {

constexpr int kWarpsPerTable = 16;

// A block for each region.
__global__ void tabulate_regions(Model model, const Region* regions, LegTable* tables) {
  const Region& region = regions[blockIdx.x];
  for (int customer = threadIdx.x / kWarpSize; customer < region.customers; customer += kWarpsPerTable)
    tabulate(WarpTeam(), model, region, customer, tables + blockIdx.x * model.tables_per_region());
}

// A block of one warp for each trial.
template <bool kTimed>
__global__ void __launch_bounds__(kWarpSize)
    anneal_regions(const __grid_constant__ Model model, const Region* regions, int first_region,
                   const LegTable* tables, const Trial* trials, Annealing annealing, Outcome* outcomes) {
  __shared__ Workspace<std::uint16_t, kTimed> workspace;
  const Trial trial = trials[blockIdx.x];
  const int index = trial.region - first_region;
  Annealer<WarpTeam, std::uint16_t, kTimed>(model, regions[index], tables + index * model.tables_per_region(),
                                            trial.seed, workspace)
      .run(annealing, outcomes[blockIdx.x]);
}

auto kernel_for(bool is_timed) { return is_timed ? anneal_regions<true> : anneal_regions<false>; }

// With some to spare, since the number of regions varies.
template <class T>
T* at_least(std::size_t size, gpu::DeviceBuffer<T>& buffer) {
  if (buffer.size() < size) {
    buffer = {};
    buffer = gpu::DeviceBuffer<T>(size + size / 4);
  }
  return buffer.data();
}

}  // namespace

int GpuAnnealer::concurrent_trials(bool is_timed) {
  return gpu::resident_blocks(kernel_for(is_timed), kWarpSize, 0);
}

void GpuAnnealer::anneal(const Region* regions, const Trial* trials, int count, const Annealing& annealing,
                         Outcome* outcomes) {
  if (count == 0) return;
  const int first = trials[0].region;
  const int used = trials[count - 1].region + 1 - first;
  stream_.copy(at_least(used, regions_), regions + first, used);
  stream_.copy(at_least(count, trials_), trials, count);
  gpu::launch(tabulate_regions, {used, kWarpsPerTable * kWarpSize}, stream_, model_, regions_.data(),
              at_least(used * model_.tables_per_region(), tables_));
  gpu::launch(kernel_for(model_.is_timed), {count, kWarpSize}, stream_, model_, regions_.data(), first,
              tables_.data(), trials_.data(), annealing, at_least(count, outcomes_));
  stream_.copy(outcomes, outcomes_.data(), count);
  stream_.wait();
}

}  // namespace Atoll::vrp
