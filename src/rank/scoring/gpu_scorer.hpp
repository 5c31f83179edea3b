// Scores genomes on one GPU, against a copy of the data that stays in its memory.
#pragma once

#include <optional>

#include "kernels/rank/gpu_kernels.hpp"
#include "rank/scoring/scorer.hpp"
#include "rank/scoring/scoring_data.hpp"

namespace Atoll::rank {

// A ScoringData, tiled and uploaded to the device that is current at construction.
class GpuScoringData {
 public:
  GpuScoringData(const ScoringData& scoring, int max_batch, GpuKernel kernel = fastest_gpu_kernel());

  // Queues the scoring of up to `max_batch` genomes. Pointers are to device memory.
  void score(const float* genomes, int count, Cost* costs, const gpu::Stream& stream) const;

 private:
  GpuKernel kernel_;
  Cost constant_cost_;
  TiledData data_;
  gpu::DeviceBuffer<Half8> tiles_;
  gpu::DeviceBuffer<RowChunk> chunks_;
  gpu::DeviceBuffer<Segment> segments_;
  gpu::DeviceBuffer<float> discounts_;
  gpu::DeviceBuffer<Half8> weights_;
  gpu::DeviceBuffer<std::uint32_t> scratch_;
};

// For batches outside the generation loop, such as validation. score() makes the device current and blocks.
class GpuScorer : public Scorer {
 public:
  GpuScorer(const ScoringData& scoring, int device, int max_batch, std::optional<GpuKernel> kernel = {});

  void score(const float* genomes, int count, Cost* costs) override;

 private:
  int device_;
  int stride_;
  GpuScoringData scoring_;
  gpu::Stream stream_;
  gpu::DeviceBuffer<float> genomes_;
  gpu::DeviceBuffer<Cost> costs_;
};

}  // namespace Atoll::rank
