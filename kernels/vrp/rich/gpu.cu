#include "kernels/common/check.cuh"
#include "kernels/vrp/rich/annealer.hpp"
#include "kernels/vrp/rich/devices.hpp"

namespace Atoll::vrp::rich {
namespace {

// With more, a warp would have too few registers.
constexpr int kMaxWarps = 16;
// With fewer, shared memory is not worth its limit.
constexpr int kMinSharingWarps = 4;

// A block for each trial.
template <int kBreaks>
__global__ void __launch_bounds__(kMaxWarps* kWarpSize)
    anneal_in_shared_memory(const Model model, const Batch batch) {
  extern __shared__ int4 shared[];
  anneal<BlockCrew, kBreaks>(model, batch, blockIdx.x, reinterpret_cast<char*>(shared));
}

// For very long routes, which are too rare to compile it for each number of breaks.
__global__ void __launch_bounds__(kMaxWarps* kWarpSize)
    anneal_in_global_memory(const Model model, const Batch batch, char* memory, std::size_t bytes_each) {
  anneal<BlockCrew, kMaxBreaks>(model, batch, blockIdx.x, memory + blockIdx.x * bytes_each);
}

template <int kBreaks>
std::size_t most_memory(const Model& model, const Region* regions, int count, int warps, int width) {
  std::size_t most = 0;
  for (int index = 0; index < count; ++index)
    most = std::max(most, memory_for<kBreaks>(model, regions[index], warps, width));
  return most;
}

}  // namespace

GpuShape GpuAnnealer::shape_for(const Model& model, const Region& region) {
  return with_breaks(model, [&](auto breaks) {
    int width = kMaxWarps;
    while (width >= kMinSharingWarps &&
           memory_for<breaks>(model, region, width, width) > gpu::current().shared_memory)
      --width;
    return GpuShape{gpu::current().multiprocessors, width < kMinSharingWarps ? kMaxWarps : width};
  });
}

GpuAnnealer::GpuAnnealer(const Model& model, const ModelArrays& arrays) : model_(model) {
  arrays.show_to(model_, [&](const auto& items) {
    using Item = typename std::decay_t<decltype(items)>::value_type;
    auto* const copy =
        reinterpret_cast<Item*>(arrays_.emplace_back((items.size() + 1) * sizeof(Item)).data());
    stream_.copy(copy, items.data(), items.size());
    return copy;
  });
  stream_.wait();
}

void GpuAnnealer::anneal(const Batch& batch, int count) {
  if (count == 0) return;
  const int first = batch.trials[0].region;
  const int regions = batch.trials[count - 1].region + 1;
  const int first_entry = batch.regions[first].first;
  const int entries = batch.regions[regions - 1].first + batch.regions[regions - 1].positions();
  const std::size_t successors = std::size_t{1} * count * batch.row_length;
  stream_.copy(at_least(regions, regions_) + first, batch.regions + first, regions - first);
  stream_.copy(at_least(entries, entries_) + first_entry, batch.entries + first_entry, entries - first_entry);
  stream_.copy(at_least(count, trials_), batch.trials, count);
  stream_.zero_bytes(at_least(successors, successors_), successors * sizeof(std::uint16_t));
  const Batch copy{regions_.data(),           entries_.data(),    trials_.data(),
                   at_least(count, changes_), successors_.data(), batch.row_length};

  const int width = batch.trials[0].annealing.width;
  const int most_warps = std::min(width, kMaxWarps);
  const bool has_shared = with_breaks(model_, [&](auto breaks) {
    for (int warps = most_warps; warps >= std::min(width, kMinSharingWarps); --warps) {
      const std::size_t bytes =
          most_memory<breaks>(model_, batch.regions + first, regions - first, warps, width);
      if (bytes > gpu::current().shared_memory) continue;
      gpu::allow_all_shared_memory(anneal_in_shared_memory<breaks>);
      gpu::launch(anneal_in_shared_memory<breaks>, {count, warps * kWarpSize, bytes}, stream_, model_, copy);
      return true;
    }
    return false;
  });
  if (!has_shared) {
    const std::size_t bytes =
        most_memory<kMaxBreaks>(model_, batch.regions + first, regions - first, most_warps, width);
    gpu::launch(anneal_in_global_memory, {count, most_warps * kWarpSize}, stream_, model_, copy,
                at_least(count * bytes, memory_), bytes);
  }
  stream_.copy(batch.changes, copy.changes, count);
  stream_.copy(batch.successors, copy.successors, successors);
  stream_.wait();
}

}  // namespace Atoll::vrp::rich
