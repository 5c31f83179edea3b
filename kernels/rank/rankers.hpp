// Rankers turn a stream of scores into a query's metric. Each is written once over `Real` and `Key`: a float
// and an unsigned integer for a GPU thread, vectors of them for a CPU core. A lane is one candidate, so
// lanes never talk to each other and never branch apart.
//
// A score and its document's grade share one 32-bit key, so sorting moves no payload and costs nothing but
// integer minima and maxima.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/rank/networks.hpp"
#include "kernels/rank/quad.hpp"

namespace Atoll::rank {

template <class To, class From>
ATOLL_HD To same_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

// The low bits of 2^23 count whole numbers. On a GPU that is cheaper than a conversion instruction.
template <class Real, class Key>
ATOLL_HD Real grade_of(const Key& key) {
  return same_bits<Real>((~key & kTopGrade) | 0x4B000000U) - 8388608.0F;
}

// Adding three moves a score into [2, 4), where its 23 mantissa bits are a fixed-point number. The product
// shifts them to the top; on a GPU neither operation uses the pipeline that minima and maxima saturate.
template <class Real, class Key>
ATOLL_HD void make_sorted_keys(const Real (&scores)[kQuad], const Quad& quad, const Rule& rule,
                               Key (&keys)[kQuad]) {
  ATOLL_UNROLL
  for (int i = 0; i < kQuad; ++i) {
    keys[i] = same_bits<Key>(scores[i] + 3.0F) * rule.grades + quad.tags[i];
  }
  sort_four(keys);
}

// The nearest whole number, below 2^23.
template <class Key, class Real>
ATOLL_HD Key to_whole(const Real& real) {
  return same_bits<Key>(real + 8388608.0F) & 0x007FFFFFU;
}

// The walk that `Rule` describes.
template <class Real, class Key>
struct Walk {
  Real sum{};
  Real carry = Real{} + 1.0F;

  ATOLL_HD void visit(const Key& key, float discount, const Quad& quad, const Rule& rule) {
    const Real worth = grade_of<Real>(key) * quad.unit;
    sum += carry * worth * discount;
    carry += worth * (rule.counting - rule.stopping * carry);
  }
};

// A lane's private stretch of memory, for the ranker that cannot keep a query in registers.
template <class Key>
struct Scratch {
  Key* first = nullptr;
  std::size_t stride = 1;

  ATOLL_HD Key& operator[](std::size_t index) const { return first[index * stride]; }
};

// The keys of scratch that a query of `quads` quads needs.
ATOLL_HD constexpr std::size_t scratch_keys(Method method, std::uint32_t quads) {
  return method == Method::kFullSort ? (std::size_t{quads} + 1) * kQuad : 0;
}

// Keeps the best `Depth` keys in registers, for queries of any length.
template <class Real, class Key, int Depth>
class TopRanker {
 public:
  ATOLL_HD explicit TopRanker(Scratch<Key> /*unused*/) { clear(); }

  ATOLL_HD void push(const Real (&scores)[kQuad], const Quad& quad, const Rule& rule) {
    Key keys[kQuad];
    make_sorted_keys(scores, quad, rule, keys);
    // Meeting the tail in reverse keeps exactly the best, and leaves them falling, then rising.
    ATOLL_UNROLL
    for (int i = 0; i < kQuad; ++i) top_[Depth - 1 - i] = larger(top_[Depth - 1 - i], keys[i]);
    sort_bitonic(top_);
  }

  ATOLL_HD Real finish(const Quad& quad, const Rule& rule) {
    Walk<Real, Key> walk;
    if (rule.stopping == 0 && rule.counting == 0) {  // NDCG and precision: a third of the arithmetic
      ATOLL_UNROLL
      for (int rank = 0; rank < Depth; ++rank)
        walk.sum += grade_of<Real>(top_[rank]) * rule.top_discounts[rank];
      walk.sum *= quad.unit;
    } else {
      ATOLL_UNROLL
      for (int rank = 0; rank < Depth; ++rank) walk.visit(top_[rank], rule.top_discounts[rank], quad, rule);
    }
    clear();
    return walk.sum * quad.weight;
  }

 private:
  ATOLL_HD void clear() {
    ATOLL_UNROLL
    for (Key& key : top_) key = Key{} + kTopGrade;
  }

  Key top_[Depth];
};

// Sorts the whole query in scratch memory. A sorting network still sorts when its items are sorted blocks
// and its comparators merge two of them, which divides the trips to memory by three or more.
template <class Real, class Key>
class FullRanker {
 public:
  ATOLL_HD explicit FullRanker(Scratch<Key> scratch) : keys_(scratch) {}

  ATOLL_HD void push(const Real (&scores)[kQuad], const Quad& quad, const Rule& rule) {
    Key keys[kQuad];
    make_sorted_keys(scores, quad, rule, keys);
    ATOLL_UNROLL
    for (const Key& key : keys) keys_[size_++] = key;
  }

  ATOLL_HD Real finish(const Quad& quad, const Rule& rule) {
    while (size_ % kBlock != 0) keys_[size_++] = Key{} + kTopGrade;
    for (std::uint32_t block = 0; block < size_ / kBlock; ++block) join_halves(block);
    merge_exchange(size_ / kBlock, [this](std::uint32_t high, std::uint32_t low) { merge(high, low); });

    Walk<Real, Key> walk;
    const std::uint32_t depth = smaller(size_, rule.depth);
    for (std::uint32_t rank = 0; rank < depth; ++rank) {
      walk.visit(keys_[rank], rule.discounts[rank], quad, rule);
    }
    size_ = 0;
    return walk.sum * quad.weight;
  }

 private:
  static constexpr int kBlock = 2 * kQuad;

  ATOLL_HD void join_halves(std::uint32_t block) {
    Key keys[kBlock];
    ATOLL_UNROLL
    for (int i = 0; i < kQuad; ++i) {
      keys[i] = keys_[block * kBlock + i];
      keys[kBlock - 1 - i] = keys_[block * kBlock + kQuad + i];
    }
    sort_and_store(keys, block);
  }

  ATOLL_HD void merge(std::uint32_t high_block, std::uint32_t low_block) {
    Key high[kBlock];
    Key low[kBlock];
    ATOLL_UNROLL
    for (int i = 0; i < kBlock; ++i) {
      high[i] = keys_[high_block * kBlock + i];
      low[i] = keys_[low_block * kBlock + kBlock - 1 - i];
      order(high[i], low[i]);
    }
    sort_and_store(high, high_block);
    sort_and_store(low, low_block);
  }

  ATOLL_HD void sort_and_store(Key (&keys)[kBlock], std::uint32_t block) {
    sort_bitonic(keys);
    ATOLL_UNROLL
    for (int i = 0; i < kBlock; ++i) keys_[block * kBlock + i] = keys[i];
  }

  Scratch<Key> keys_;
  std::uint32_t size_ = 0;
};

// Counts the rows whose score, rounded and clamped to the label range, is their label.
template <class Real, class Key>
class LabelCounter {
 public:
  ATOLL_HD explicit LabelCounter(Scratch<Key> /*unused*/) {}

  ATOLL_HD void push(const Real (&scores)[kQuad], const Quad& quad, const Rule& rule) {
    ATOLL_UNROLL
    for (int i = 0; i < kQuad; ++i) {
      const Real held = smaller(larger(scores[i], Real{} + rule.lowest_label), Real{} + rule.highest_label);
      const Real miss = held - same_bits<float>(quad.tags[i]);
      hits_ += miss * miss < 0.25F ? Real{} + 1.0F : Real{};
    }
  }

  ATOLL_HD Real finish(const Quad& /*quad*/, const Rule& /*rule*/) {
    const Real hits = hits_;
    hits_ = Real{};
    return hits;
  }

 private:
  Real hits_{};
};

template <class Ranker>
struct Choice {
  using Type = Ranker;
};

// Calls `use` with the `Choice` of ranker that `method` names.
template <class Real, class Key, class Use>
inline void with_ranker(Method method, const Use& use) {
  switch (method) {
    case Method::kTopTen:
      return use(Choice<TopRanker<Real, Key, kShallowTop>>{});
    case Method::kTopTwenty:
      return use(Choice<TopRanker<Real, Key, kDeepestTop>>{});
    case Method::kFullSort:
      return use(Choice<FullRanker<Real, Key>>{});
    case Method::kExactLabels:
      return use(Choice<LabelCounter<Real, Key>>{});
  }
}

}  // namespace Atoll::rank
