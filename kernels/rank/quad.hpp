// What the host tells a scoring kernel: the documents, four at a time, and the rule that prices a ranking.
#pragma once

#include <cstdint>

namespace Atoll::rank {

inline constexpr int kQuad = 4;

// Rows and genomes are padded with zeros to a multiple of this: the depth of one tensor-core instruction.
inline constexpr int kColumnStep = 16;

// A document's worth to the metric is a whole number of its query's units: its grade.
inline constexpr int kGradeBits = 9;
inline constexpr std::uint32_t kTopGrade = (1U << kGradeBits) - 1;

// Rankers need scores strictly inside (-1, 1), so weights have length one and rows at most this.
inline constexpr float kLongestRow = 0.98F;

// A better grade gives a smaller key, which puts the worse document first when scores tie.
constexpr std::uint32_t grade_tag(std::uint32_t grade) { return kTopGrade - grade; }

// Padding scores zero, the middle of the key range; this tag wraps its key round to the very bottom.
inline constexpr std::uint32_t kPaddingTag = 0x80000000U + kTopGrade;

// When labels are counted, a tag holds the bits of its label as a float, and padding has this label.
inline constexpr float kNoLabel = -1;

// Four consecutive documents of one query.
struct alignas(16) Quad {
  std::uint32_t tags[kQuad] = {};
  float unit = 0;            // the worth of one grade
  float weight = 0;          // turns the query's sum into fixed point, normalising it on the way
  std::uint32_t closes = 0;  // whether the query ends here
  std::uint32_t spare = 0;   // with padding here instead, nvcc copies a quad byte by byte
};

enum class Method { kTopTen, kTopTwenty, kFullSort, kExactLabels };

inline constexpr int kShallowTop = 10;
inline constexpr int kDeepestTop = 20;

// Every ranking metric is one walk down the ranked list, from carry = 1:
//
//     sum += carry * worth * discount[rank];    carry += worth * (counting - stopping * carry);
//
// NDCG and precision leave the carry alone. With `stopping`, it is the chance that the reader gets this far
// (ERR, MRR); with `counting`, it is one more than the relevant documents passed (MAP).
struct Rule {
  Method method = Method::kTopTen;
  std::uint32_t depth = 0;
  const float* discounts = nullptr;       // `depth` of them, in the memory of whoever ranks
  float top_discounts[kDeepestTop] = {};  // the first few again, and zero from `depth` on
  // A compiler that saw this constant would shift by it, on the pipeline that the sorting saturates.
  std::uint32_t grades = kTopGrade + 1;
  float stopping = 0;
  float counting = 0;
  float lowest_label = 0;  // for kExactLabels
  float highest_label = 0;
};

}  // namespace Atoll::rank
