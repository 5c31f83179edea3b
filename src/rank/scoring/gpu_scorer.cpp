#include "rank/scoring/gpu_scorer.hpp"

#include <algorithm>

#include "rank/scoring/tiling.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

// There is a segment for each multiprocessor and a block takes two, so two tiles of weights fill the device.
constexpr int kWeightTilesPerWave = 2;
// Rows are uploaded through a buffer of about this size, so the host never holds them all.
constexpr std::size_t kStagingFloats = 1 << 20;

void upload(const Tiling& tiling, int stride, Half8* tiles) {
  const std::size_t tile_floats = std::size_t{kTileRows} * stride;
  const int batch_size = static_cast<int>(divide_up(kStagingFloats, tile_floats));
  const gpu::HostBuffer<float> staged(batch_size * tile_floats, true);
  const gpu::DeviceBuffer<float> rows(staged.size());
  const gpu::Stream stream;
  for (int first = 0; first < tiling.tiles(); first += batch_size) {
    const int count = std::min(batch_size, tiling.tiles() - first);
    for (int tile = 0; tile < count; ++tile) tiling.write_tile(first + tile, &staged[tile * tile_floats]);
    stream.copy(rows.data(), staged.data(), count * tile_floats);
    pack_rows(rows.data(), count, stride, tiles + first * tile_floats / kVectorColumns, stream);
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

// Lets a constructor select the device before its members allocate.
int select_device(int device) {
  gpu::select(device);
  return device;
}

}  // namespace

GpuScoringData::GpuScoringData(const ScoringData& scoring, int max_batch, GpuKernel kernel)
    : kernel_(kernel), constant_cost_(scoring.constant_cost()) {
  const Tiling tiling(scoring, gpu::current().multiprocessors);
  const int stride = scoring.basis().stride();
  const std::size_t tile_vectors = std::size_t(tiling.tiles()) * kTileRows * stride / kVectorColumns;
  const std::size_t weight_vectors =
      std::size_t(round_up(max_batch, kTileCandidates)) * stride / kVectorColumns;
  const std::size_t keys = tiling.scratch_keys() * kQuerySlots * kTileCandidates * kWeightTilesPerWave;
  require_memory_for_data((tile_vectors + weight_vectors) * sizeof(Half8) + keys * sizeof(std::uint32_t) +
                          std::size_t(tiling.tiles()) * kTileChunks * sizeof(RowChunk));

  tiles_ = gpu::DeviceBuffer<Half8>(tile_vectors);
  upload(tiling, stride, tiles_.data());
  chunks_ = gpu::DeviceBuffer(tiling.chunks());
  segments_ = gpu::DeviceBuffer(tiling.segments());
  discounts_ = gpu::DeviceBuffer<float>(scoring.spec().discounts, scoring.spec().depth);
  weights_ = gpu::DeviceBuffer<Half8>(weight_vectors);
  scratch_ = gpu::DeviceBuffer<std::uint32_t>(keys);
  data_ = {.metric = scoring.spec(),
           .stride = stride,
           .tiles = tiles_.data(),
           .chunks = chunks_.data(),
           .segments = segments_.data(),
           .segment_count = static_cast<int>(segments_.size()),
           .scratch_keys = tiling.scratch_keys()};
  data_.metric.discounts = discounts_.data();
}

void GpuScoringData::score(const float* genomes, int count, Cost* costs, const gpu::Stream& stream) const {
  pack_weights(data_, genomes, count, weights_.data(), costs, constant_cost_, stream);
  // Successive launches reuse the scratch memory, so that it does not grow with the population.
  const int batch_size = data_.scratch_keys > 0 ? kWeightTilesPerWave * kTileCandidates : count;
  for (int first = 0; first < count; first += batch_size) {
    const Half8* const weights = weights_.data() + std::size_t(first) * data_.stride / kVectorColumns;
    score_tiles(kernel_, data_,
                {weights, std::min(batch_size, count - first), costs + first, scratch_.data()}, stream);
  }
}

GpuScorer::GpuScorer(const ScoringData& scoring, int device, int max_batch, std::optional<GpuKernel> kernel)
    : device_(select_device(device)),
      stride_(scoring.basis().stride()),
      scoring_(scoring, max_batch, kernel.value_or(fastest_gpu_kernel())),
      genomes_(std::size_t(max_batch) * stride_),
      costs_(max_batch) {}

void GpuScorer::score(const float* genomes, int count, Cost* costs) {
  gpu::select(device_);
  const auto batch_size = static_cast<int>(costs_.size());
  for (int first = 0; first < count; first += batch_size) {
    const int batch = std::min(batch_size, count - first);
    stream_.copy(genomes_.data(), genomes + std::size_t(first) * stride_, std::size_t(batch) * stride_);
    scoring_.score(genomes_.data(), batch, costs_.data(), stream_);
    stream_.copy(costs + first, costs_.data(), batch);
  }
  stream_.wait();
}

}  // namespace Atoll::rank
