#include "engine/evolution/device_pipeline.hpp"

#include <algorithm>

namespace Atoll {

DevicePipeline::DevicePipeline(const AnyGaProblem& problem, int batches, int largest_batch)
    : genome_bytes_(problem.genome_bytes()),
      largest_batch_(largest_batch),
      scorer_(problem.device_scorer(largest_batch)),
      slots_(std::max(batches, 1)) {
  gpu::require_memory(slots_.size() * largest_batch * (genome_bytes_ + sizeof(Cost)));
  for (Slot& slot : slots_) {
    slot.genomes = gpu::DeviceBuffer<std::byte>(largest_batch * genome_bytes_);
    slot.costs = gpu::DeviceBuffer<Cost>(largest_batch);
  }
}

void DevicePipeline::draw(const RandomKey& random_key, int first, int count, std::byte* genomes) {
  std::byte* const drawn = slots_.front().genomes.data();
  for (int done = 0; done < count; done += largest_batch_) {
    const int batch = std::min(largest_batch_, count - done);
    scorer_->draw_any(random_key, first + done, batch, drawn, kernels_);
    kernels_.copy(genomes + done * genome_bytes_, drawn, batch * genome_bytes_);
  }
  kernels_.wait();
}

void DevicePipeline::submit(const std::byte* genomes, int count, Cost* costs, std::int64_t generation) {
  Slot& slot = slots_.at(submitted_++);
  slot.upload_began.record(uploads_);
  uploads_.copy(slot.genomes.data(), genomes, count * genome_bytes_);
  slot.uploaded.record(uploads_);

  kernels_.follow(slot.uploaded);
  slot.scoring_began.record(kernels_);
  scorer_->score_any(slot.genomes.data(), count, slot.costs.data(), generation, kernels_);
  slot.scored.record(kernels_);
  kernels_.copy(costs, slot.costs.data(), count);
}

DevicePipeline::Seconds DevicePipeline::finish() {
  kernels_.wait();
  Seconds seconds;
  for (; submitted_ > 0; --submitted_) {
    const Slot& slot = slots_[submitted_ - 1];
    seconds.transfer += slot.uploaded.seconds_since(slot.upload_began);
    seconds.evaluate += slot.scored.seconds_since(slot.scoring_began);
  }
  return seconds;
}

}  // namespace Atoll
