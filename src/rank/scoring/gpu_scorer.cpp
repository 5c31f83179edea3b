#include "rank/scoring/gpu_scorer.hpp"

#include <algorithm>

#include "rank/scoring/tiling.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

// There is a segment for each multiprocessor and a block takes two, so this many groups fill the device once.
constexpr int kGroupsPerWave = 2;
constexpr std::size_t kStagingFloats = 1 << 20;

void upload(const Tiling& tiling, int stride, Octet* tiles) {
  const std::size_t tile_floats = std::size_t{kTileRows} * stride;
  const int at_once = static_cast<int>(divide_up(kStagingFloats, tile_floats));
  const gpu::HostBuffer<float> staged(at_once * tile_floats, true);
  const gpu::DeviceBuffer<float> rows(staged.size());
  const gpu::Stream stream;
  for (int first = 0; first < tiling.tiles(); first += at_once) {
    const int count = std::min(at_once, tiling.tiles() - first);
    for (int tile = 0; tile < count; ++tile) tiling.write_tile(first + tile, &staged[tile * tile_floats]);
    stream.copy(rows.data(), staged.data(), count * tile_floats);
    pack_rows(rows.data(), count, stride, tiles + first * tile_floats / kOctet, stream);
    stream.wait();
  }
}

// A smaller population, which is the usual remedy, would not help here.
void require_memory_for_data(std::size_t bytes) {
  try {
    gpu::require_memory(bytes);
  } catch (const gpu::OutOfMemory& error) {
    throw RunError(std::string(error.what()) +
                   "; use fewer rows or features, rank.model=linear, or device=cpu");
  }
}

int selected(int device) {
  gpu::select(device);
  return device;
}

}  // namespace

GpuScoringData::GpuScoringData(const ScoringData& scoring, int largest_batch, GpuKernel kernel)
    : kernel_(kernel), settled_cost_(scoring.settled_cost()) {
  const Tiling tiling(scoring, gpu::current().multiprocessors);
  const int stride = scoring.basis().stride();
  const std::size_t tile_octets = std::size_t(tiling.tiles()) * kTileRows * stride / kOctet;
  const std::size_t weight_octets = std::size_t(round_up(largest_batch, kGroup)) * stride / kOctet;
  const std::size_t keys = tiling.keys() * kStreams * kGroup * kGroupsPerWave;
  require_memory_for_data((tile_octets + weight_octets) * sizeof(Octet) + keys * sizeof(std::uint32_t) +
                          std::size_t(tiling.tiles()) * kTileQuads * sizeof(Quad));

  tiles_ = gpu::DeviceBuffer<Octet>(tile_octets);
  upload(tiling, stride, tiles_.data());
  quads_ = gpu::DeviceBuffer(tiling.quads());
  segments_ = gpu::DeviceBuffer(tiling.segments());
  discounts_ = gpu::DeviceBuffer<float>(scoring.rule().discounts, scoring.rule().depth);
  weights_ = gpu::DeviceBuffer<Octet>(weight_octets);
  scratch_ = gpu::DeviceBuffer<std::uint32_t>(keys);
  data_ = {scoring.rule(), stride,           tiles_.data(),
           quads_.data(),  segments_.data(), static_cast<int>(segments_.size()),
           tiling.keys()};
  data_.rule.discounts = discounts_.data();
}

void GpuScoringData::score(const float* genomes, int count, Cost* costs, const gpu::Stream& stream) const {
  pack_weights(data_, genomes, count, weights_.data(), costs, settled_cost_, stream);
  // Launches take turns with the scratch, so that it does not grow with the population.
  const int at_once = data_.keys > 0 ? kGroupsPerWave * kGroup : count;
  for (int first = 0; first < count; first += at_once) {
    const Octet* const weights = weights_.data() + std::size_t(first) * data_.stride / kOctet;
    score_tiles(kernel_, data_, {weights, std::min(at_once, count - first), costs + first, scratch_.data()},
                stream);
  }
}

GpuScorer::GpuScorer(const ScoringData& scoring, int device, int largest_batch,
                     std::optional<GpuKernel> kernel)
    : device_(selected(device)),
      stride_(scoring.basis().stride()),
      scoring_(scoring, largest_batch, kernel.value_or(fastest_gpu_kernel())),
      genomes_(std::size_t(largest_batch) * stride_),
      costs_(largest_batch) {}

void GpuScorer::score(const float* genomes, int count, Cost* costs) {
  gpu::select(device_);
  const auto at_once = static_cast<int>(costs_.size());
  for (int first = 0; first < count; first += at_once) {
    const int batch = std::min(at_once, count - first);
    stream_.copy(genomes_.data(), genomes + std::size_t(first) * stride_, std::size_t(batch) * stride_);
    scoring_.score(genomes_.data(), batch, costs_.data(), stream_);
    stream_.copy(costs + first, costs_.data(), batch);
  }
  stream_.wait();
}

}  // namespace Atoll::rank
