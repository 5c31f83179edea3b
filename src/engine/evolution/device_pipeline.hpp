// One GPU's pipeline for the generational GA: a batch uploads on one stream while the one before it is scored
// on another. Copies overlap only if host memory is pinned. Only the worker's thread may use its pipeline.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "engine/evolution/ga_problem.hpp"
#include "kernels/common/gpu.hpp"

namespace Atoll {

class DevicePipeline {
 public:
  struct Seconds {
    double transfer = 0;
    double evaluate = 0;
  };

  // At most `batches` batches may be submitted between two calls of finish().
  DevicePipeline(const AnyGaProblem& problem, int batches, int largest_batch);

  // Draws part of an island's first generation on the device and fetches it.
  void draw(const RandomKey& random_key, int first, int count, std::byte* genomes);

  void submit(const std::byte* genomes, int count, Cost* costs, std::int64_t generation);

  // Waits until every submitted cost has arrived.
  Seconds finish();

 private:
  struct Slot {
    gpu::DeviceBuffer<std::byte> genomes;
    gpu::DeviceBuffer<Cost> costs;
    gpu::Event upload_began, uploaded, scoring_began, scored;
  };

  std::size_t genome_bytes_;
  int largest_batch_;
  std::unique_ptr<AnyDeviceScorer> scorer_;
  gpu::Stream uploads_;
  gpu::Stream kernels_;
  std::vector<Slot> slots_;
  int submitted_ = 0;
};

}  // namespace Atoll
