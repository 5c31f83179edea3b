// Arranges the query blocks of a ScoringData into the steps, tiles and segments of kernels/rank/tiles.hpp.
#pragma once

#include <vector>

#include "kernels/rank/tiles.hpp"
#include "rank/scoring/scoring_data.hpp"

namespace Atoll::rank {

class Tiling {
 public:
  // Makes up to `max_segments` segments of nearly equal length. `scoring` must outlive it.
  Tiling(const ScoringData& scoring, int max_segments);

  int tiles() const { return static_cast<int>(steps_.size()) / kTileSteps; }

  // The fields of TiledData.
  const std::vector<Segment>& segments() const { return segments_; }
  std::size_t scratch_keys() const { return scratch_keys_; }
  std::vector<RowChunk> chunks() const;

  // Writes a tile's kTileRows rows, one after another.
  void write_tile(int tile, float* rows) const;

 private:
  // A bucket is kQuerySlots blocks of similar length. A step holds the same chunk of each.
  struct Step {
    int bucket = 0;
    int chunk = 0;
  };

  const QueryBlock& block(int bucket, int slot) const { return blocks_[bucket * kQuerySlots + slot]; }
  int steps_in(int bucket) const { return block(bucket, 0).chunks(); }

  const ScoringData& scoring_;
  // Longest first, then empty blocks. The last bucket is entirely empty, and pads the segments.
  std::vector<QueryBlock> blocks_;
  std::vector<Step> steps_;
  std::vector<Segment> segments_;
  std::size_t scratch_keys_ = 0;
};

}  // namespace Atoll::rank
