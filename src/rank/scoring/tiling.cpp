#include "rank/scoring/tiling.hpp"

#include <algorithm>
#include <functional>

#include "kernels/rank/accumulators.hpp"

namespace Atoll::rank {

Tiling::Tiling(const ScoringData& scoring, int max_segments)
    : scoring_(scoring), blocks_(scoring.query_blocks()) {
  std::ranges::stable_sort(blocks_, std::greater(), &QueryBlock::chunks);
  const int buckets = divide_up(static_cast<int>(blocks_.size()), kQuerySlots);
  blocks_.resize(std::size_t(buckets + 1) * kQuerySlots);
  const Step padding{.bucket = buckets};

  int total_steps = 0;
  for (int bucket = 0; bucket < buckets; ++bucket) total_steps += steps_in(bucket);
  const int segment_count = std::min({max_segments, buckets, divide_up(total_steps, kTileSteps)});

  // Longest-processing-time scheduling: each bucket, longest first, joins the shortest segment so far.
  std::vector<std::vector<Step>> schedule(segment_count);
  for (int bucket = 0; bucket < buckets; ++bucket) {
    std::vector<Step>& shortest = *std::ranges::min_element(schedule, {}, &std::vector<Step>::size);
    for (int chunk = 0; chunk < steps_in(bucket); ++chunk) shortest.push_back({bucket, chunk});
  }

  for (std::vector<Step>& segment : schedule) {
    segment.resize(round_up<std::size_t>(segment.size(), kTileSteps), padding);
    segments_.push_back({tiles(), static_cast<int>(segment.size()) / kTileSteps, scratch_keys_});
    // The first bucket is the longest, unless the padding is: it acts as a query that never ends.
    const int longest = std::max(steps_in(segment.front().bucket), kTileSteps);
    scratch_keys_ += rank::scratch_keys(scoring.spec().algorithm, longest);
    steps_.insert(steps_.end(), segment.begin(), segment.end());
  }
}

std::vector<RowChunk> Tiling::chunks() const {
  std::vector<RowChunk> chunks;
  chunks.reserve(steps_.size() * kQuerySlots);
  for (const Step& step : steps_) {
    for (int slot = 0; slot < kQuerySlots; ++slot) {
      chunks.push_back(scoring_.chunk(block(step.bucket, slot), step.chunk));
      // Shorter queries are padded to end with the bucket's longest.
      chunks.back().ends_query = step.chunk + 1 == steps_in(step.bucket);
    }
  }
  return chunks;
}

void Tiling::write_tile(int tile, float* rows) const {
  const std::size_t stride = scoring_.basis().stride();
  std::vector<float> chunk_rows(kChunkRows * stride);
  for (const Step& step : std::span(steps_).subspan(std::size_t(tile) * kTileSteps, kTileSteps)) {
    for (int slot = 0; slot < kQuerySlots; ++slot) {
      scoring_.write_rows(block(step.bucket, slot), step.chunk * kChunkRows, kChunkRows, chunk_rows.data());
      for (int document = 0; document < kChunkRows; ++document) {
        std::copy_n(&chunk_rows[document * stride], stride, rows + row_in_step(slot, document) * stride);
      }
    }
    rows += kStepRows * stride;
  }
}

}  // namespace Atoll::rank
