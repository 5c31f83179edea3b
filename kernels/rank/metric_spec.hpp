// What the host gives a scoring kernel besides the features: the metric to compute, and each row's gain.
// Host and device share these layouts.
#pragma once

#include <cstdint>

namespace Atoll::rank {

// Kernels take a query's rows in chunks of this many. The last chunk is filled with padding rows of zeros.
inline constexpr int kChunkRows = 4;

// Rows and genomes are padded with zeros to a multiple of this: the K dimension of one tensor-core MMA.
inline constexpr int kColumnAlignment = 16;

// A sort key is 32 bits: a 23-bit score, then the document's gain, quantised to the remaining 9 bits.
inline constexpr int kGainBits = 9;
inline constexpr std::uint32_t kMaxQuantisedGain = (1U << kGainBits) - 1;

// Sort keys need scores strictly inside (-1, 1). Weights therefore have norm 1 and rows at most this norm,
// which leaves room for 16-bit rounding.
inline constexpr float kMaxRowNorm = 0.98F;

// The low bits of a row's sort key. A higher gain gives a smaller key, so among tied scores the less relevant
// document ranks first.
constexpr std::uint32_t gain_tag(std::uint32_t quantised_gain) { return kMaxQuantisedGain - quantised_gain; }

// A padding row scores 0, the middle of the key range. This tag wraps its key round to last place, with gain
// 0.
inline constexpr std::uint32_t kPaddingTag = 0x80000000U + gain_tag(0);

// For accuracy, a tag holds the bits of the row's label. Padding rows get a label that is never predicted.
inline constexpr float kPaddingLabel = -1;

// Describes kChunkRows consecutive rows of one query.
struct alignas(16) RowChunk {
  std::uint32_t tags[kChunkRows] = {};
  float gain_scale = 0;          // gain = quantised gain * gain_scale
  float normaliser = 0;          // normalises the query's sum (by the ideal DCG, say) into fixed point
  std::uint32_t ends_query = 0;  // 1 in a query's last chunk
  float reference = 0;           // what the baseline gets for the query, in fixed point
};

// Selects the accumulator; see accumulators.hpp.
enum class MetricAlgorithm { kSmallTopK, kLargeTopK, kFullSort, kAccuracy };

// The two sizes of top-k list that kernels keep in registers. Deeper cut-offs need a full sort.
inline constexpr int kSmallTopK = 10;
inline constexpr int kLargeTopK = 20;

// Every ranking metric is one pass down the ranked list, from factor = 1:
//
//     sum += factor * gain * discount[rank];    factor += gain * (cumulative - cascade * factor);
//
// For NDCG and precision the factor stays 1. With `cascade` (ERR, MRR) it is the probability that the user
// reaches this rank. With `cumulative` (MAP) it is one more than the relevant documents above this rank.
struct MetricSpec {
  MetricAlgorithm algorithm = MetricAlgorithm::kSmallTopK;
  std::uint32_t depth = 0;
  const float* discounts = nullptr;      // `depth` values, in the memory of the device that runs the kernel
  float top_discounts[kLargeTopK] = {};  // a copy of the first few, and zero from `depth` on
  // 2^kGainBits, as a run-time value. Given a constant, nvcc turns the multiplication into a shift, which
  // competes with the sorting network for the integer pipeline.
  std::uint32_t gain_levels = kMaxQuantisedGain + 1;
  float cascade = 0;     // 0 or 1
  float cumulative = 0;  // 0 or 1
  float min_label = 0;   // the range of predictions, for accuracy
  float max_label = 0;
  std::uint32_t gain_mask = kMaxQuantisedGain;  // the low bits that hold any quantised gain of the data
  float risk = 0;                               // up to its reference, a query's value counts this much more
};

}  // namespace Atoll::rank
