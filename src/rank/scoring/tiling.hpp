// Deals a lineup's heats into the steps, tiles and segments of kernels/rank/tiles.hpp.
#pragma once

#include <vector>

#include "kernels/rank/tiles.hpp"
#include "rank/scoring/scoring_data.hpp"

namespace Atoll::rank {

class Tiling {
 public:
  // Makes up to `segments` segments of nearly equal length. The lineup must outlive it.
  Tiling(const ScoringData& scoring, int segments);

  int tiles() const { return static_cast<int>(steps_.size()) / kTileSteps; }
  const std::vector<Segment>& segments() const { return segments_; }
  std::size_t keys() const { return keys_; }

  std::vector<Quad> quads() const;
  // Writes a tile's kTileRows rows.
  void write_tile(int tile, float* rows) const;

 private:
  // The `index`th quads of a bundle: kStreams heats that are neighbours in length.
  struct Step {
    int bundle = 0;
    int index = 0;
  };

  const QueryBlock& heat(int bundle, int stream) const { return query_blocks_[bundle * kStreams + stream]; }

  const ScoringData& scoring_;
  std::vector<QueryBlock>
      query_blocks_;  // longest first, filled up with empty ones; the last bundle is all empty
  std::vector<Step> steps_;
  std::vector<Segment> segments_;
  std::size_t keys_ = 0;
};

}  // namespace Atoll::rank
