#include "rank/scoring/tiling.hpp"

#include <algorithm>
#include <functional>

#include "kernels/rank/rankers.hpp"

namespace Atoll::rank {

Tiling::Tiling(const ScoringData& scoring, int segments)
    : scoring_(scoring), query_blocks_(scoring.query_blocks()) {
  std::ranges::stable_sort(query_blocks_, std::greater(), &QueryBlock::quads);
  const int bundles = divide_up(static_cast<int>(query_blocks_.size()), kStreams);
  query_blocks_.resize(std::size_t(bundles + 1) * kStreams);

  // Each bundle goes to the shortest segment so far. The short ones come last and even out what is left.
  int steps = 0;
  for (int bundle = 0; bundle < bundles; ++bundle) steps += heat(bundle, 0).quads();
  std::vector<std::vector<Step>> dealt(std::min({segments, bundles, divide_up(steps, kTileSteps)}));
  for (int bundle = 0; bundle < bundles; ++bundle) {
    std::vector<Step>& shortest = *std::ranges::min_element(dealt, {}, &std::vector<Step>::size);
    for (int index = 0; index < heat(bundle, 0).quads(); ++index) shortest.push_back({bundle, index});
  }

  for (std::vector<Step>& segment : dealt) {
    segment.resize(round_up<std::size_t>(segment.size(), kTileSteps), {bundles, 0});
    segments_.push_back({tiles(), static_cast<int>(segment.size()) / kTileSteps, keys_});
    // The steps that fill up the last tile act as a query that never closes.
    keys_ +=
        scratch_keys(scoring.rule().method, std::max(heat(segment.front().bundle, 0).quads(), kTileSteps));
    steps_.insert(steps_.end(), segment.begin(), segment.end());
  }
}

std::vector<Quad> Tiling::quads() const {
  std::vector<Quad> quads;
  quads.reserve(steps_.size() * kStreams);
  for (const auto& [bundle, index] : steps_) {
    for (int stream = 0; stream < kStreams; ++stream) {
      quads.push_back(scoring_.quad(heat(bundle, stream), index));
      quads.back().closes = index + 1 == heat(bundle, 0).quads();
    }
  }
  return quads;
}

void Tiling::write_tile(int tile, float* rows) const {
  const std::size_t stride = scoring_.basis().stride();
  std::vector<float> quad(kQuad * stride);
  for (int step = 0; step < kTileSteps; ++step, rows += kStepRows * stride) {
    const auto [bundle, index] = steps_[tile * kTileSteps + step];
    for (int stream = 0; stream < kStreams; ++stream) {
      scoring_.write_rows(heat(bundle, stream), index * kQuad, kQuad, quad.data());
      for (int document = 0; document < kQuad; ++document) {
        std::copy_n(&quad[document * stride], stride, rows + row_in_step(stream, document) * stride);
      }
    }
  }
}

}  // namespace Atoll::rank
