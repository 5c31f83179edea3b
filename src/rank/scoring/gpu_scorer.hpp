// A lineup that stays on one GPU, and the launches that score genomes against it.
#pragma once

#include <optional>

#include "kernels/rank/gpu_kernels.hpp"
#include "rank/scoring/scorer.hpp"
#include "rank/scoring/scoring_data.hpp"

namespace Atoll::rank {

// Belongs to the device that was current when it was made.
class GpuScoringData {
 public:
  GpuScoringData(const ScoringData& scoring, int largest_batch, GpuKernel kernel = fastest_gpu_kernel());

  // Queues the work. Pointers are to device memory.
  void score(const float* genomes, int count, Cost* costs, const gpu::Stream& stream) const;

 private:
  GpuKernel kernel_;
  Cost settled_cost_;
  TiledData data_;
  gpu::DeviceBuffer<Octet> tiles_;
  gpu::DeviceBuffer<Quad> quads_;
  gpu::DeviceBuffer<Segment> segments_;
  gpu::DeviceBuffer<float> discounts_;
  gpu::DeviceBuffer<Octet> weights_;
  gpu::DeviceBuffer<std::uint32_t> scratch_;
};

// For the occasional batch outside the generation loop. It makes its device current, and waits for the
// result.
class GpuScorer : public Scorer {
 public:
  GpuScorer(const ScoringData& scoring, int device, int largest_batch, std::optional<GpuKernel> kernel = {});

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
