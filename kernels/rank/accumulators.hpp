// Accumulators reduce the scores of a query's rows to its metric. push() takes one chunk of scores; finish(),
// after the query's last chunk, returns its value in fixed point and resets the accumulator.
//
// Each is written once over `Real` and `Key`: a float and an unsigned integer in a GPU thread, SIMD vectors
// of them on a CPU. A lane is one candidate, so lanes never communicate or diverge. A score and its
// document's gain share one 32-bit key, so sorting moves no payload and needs only integer min and max.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "kernels/rank/metric_spec.hpp"
#include "kernels/rank/sorting_networks.hpp"

namespace Atoll::rank {

// std::bit_cast for C++17 and device code.
template <class To, class From>
ATOLL_HD To reinterpret_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof(To));
  return to;
}

// The mantissa of the float 2^23 + n is the integer n. Converting through it costs an addition and a bit
// operation, which on a GPU is cheaper than a conversion instruction.
inline constexpr float kTwoPow23 = 8388608.0F;
inline constexpr std::uint32_t kTwoPow23Bits = 0x4B000000U;
inline constexpr std::uint32_t kMantissaMask = 0x007FFFFFU;
inline constexpr std::uint32_t kSignBit = 0x80000000U;

// `value` must lie in [0, 2^23).
template <class Key, class Real>
ATOLL_HD Key round_to_integer(const Real& value) {
  return reinterpret_bits<Key>(value + kTwoPow23) & kMantissaMask;
}

// A key that ranks last and has no gain.
inline constexpr std::uint32_t kEmptyKey = gain_tag(0);

// Sort keys for scores in (-1, 1), at a fixed resolution.
struct FixedPointKeys {
  // Moves a score into (2, 4), where its 23 mantissa bits are a fixed-point number.
  static constexpr float kScoreOffset = 3.0F;

  static ATOLL_HD std::uint32_t gain_mask(const MetricSpec& /*metric*/) { return kMaxQuantisedGain; }

  // The multiplication shifts the mantissa to the top of the key, and the tag fills the bits below it.
  template <class Key, class Real>
  static ATOLL_HD Key key(const Real& score, std::uint32_t tag, const MetricSpec& metric) {
    return reinterpret_bits<Key>(score + float{kScoreOffset}) * metric.gain_levels + tag;
  }
};

// Sort keys for any finite scores. The gain replaces only as many low bits as the data's gains need.
struct FloatKeys {
  static ATOLL_HD std::uint32_t gain_mask(const MetricSpec& metric) { return metric.gain_mask; }

  template <class Key, class Real>
  static ATOLL_HD Key key(const Real& score, std::uint32_t tag, const MetricSpec& metric) {
    const Key bits = reinterpret_bits<Key>(score + 0.0F);  // the addition turns -0 into 0
    const Key ordered = bits ^ ((0U - (bits >> 31)) | kSignBit);
    const std::uint32_t score_mask = tag == kPaddingTag ? 0 : ~metric.gain_mask;
    return (ordered & score_mask) | (tag & metric.gain_mask);
  }
};

template <class Real, class Key>
ATOLL_HD Real quantised_gain(const Key& key, std::uint32_t gain_mask) {
  return reinterpret_bits<Real>((~key & gain_mask) | kTwoPow23Bits) - kTwoPow23;
}

template <class Encoding, class Real, class Key>
ATOLL_HD void make_sorted_keys(const Real (&scores)[kChunkRows], const RowChunk& chunk,
                               const MetricSpec& metric, Key (&keys)[kChunkRows]) {
  ATOLL_UNROLL
  for (int i = 0; i < kChunkRows; ++i)
    keys[i] = Encoding::template key<Key>(scores[i], chunk.tags[i], metric);
  sort_four(keys);
}

// The pass down a ranked list that MetricSpec describes.
template <class Real, class Key, class Encoding = FixedPointKeys>
struct DiscountedSum {
  Real sum{};
  Real factor = Real{} + 1.0F;

  ATOLL_HD void add(const Key& key, float discount, const RowChunk& chunk, const MetricSpec& metric) {
    const Real gain = quantised_gain<Real>(key, Encoding::gain_mask(metric)) * chunk.gain_scale;
    sum += factor * gain * discount;
    factor += gain * (metric.cumulative - metric.cascade * factor);
  }
};

// In fixed point, from the sum down the query's ranked list.
template <class Real>
ATOLL_HD Real query_value(const Real& sum, const RowChunk& chunk, const MetricSpec& metric) {
  const Real value = sum * chunk.normaliser;
  return value + metric.risk * lane_min(value, Real{} + chunk.reference);
}

// One accumulator's strided view of scratch memory. Only a full sort uses it.
template <class Key>
struct Scratch {
  Key* first = nullptr;
  std::size_t stride = 1;

  ATOLL_HD Key& operator[](std::size_t index) const { return first[index * stride]; }
};

// How many keys of scratch an accumulator needs for a query of `chunks` chunks. A full sort may add one chunk
// of padding.
ATOLL_HD constexpr std::size_t scratch_keys(MetricAlgorithm algorithm, std::uint32_t chunks) {
  return algorithm == MetricAlgorithm::kFullSort ? (std::size_t{chunks} + 1) * kChunkRows : 0;
}

// Keeps the top K keys sorted in registers, for queries of any length.
template <class Real, class Key, class Encoding, int K>
class TopKAccumulator {
 public:
  ATOLL_HD explicit TopKAccumulator(Scratch<Key> /*unused*/) { clear(); }

  ATOLL_HD void push(const Real (&scores)[kChunkRows], const RowChunk& chunk, const MetricSpec& metric) {
    Key keys[kChunkRows];
    make_sorted_keys<Encoding>(scores, chunk, metric, keys);
    // The maxima of the new keys and the reversed tail complete the top K, as a bitonic sequence.
    ATOLL_UNROLL
    for (int i = 0; i < kChunkRows; ++i) top_[K - 1 - i] = lane_max(top_[K - 1 - i], keys[i]);
    bitonic_merge(top_);
  }

  ATOLL_HD Real finish(const RowChunk& chunk, const MetricSpec& metric) {
    DiscountedSum<Real, Key, Encoding> total;
    if (metric.cascade == 0 && metric.cumulative == 0) {  // NDCG and precision: a third of the arithmetic
      ATOLL_UNROLL
      for (int rank = 0; rank < K; ++rank) {
        total.sum +=
            quantised_gain<Real>(top_[rank], Encoding::gain_mask(metric)) * metric.top_discounts[rank];
      }
      total.sum *= chunk.gain_scale;
    } else {
      ATOLL_UNROLL
      for (int rank = 0; rank < K; ++rank) total.add(top_[rank], metric.top_discounts[rank], chunk, metric);
    }
    clear();
    return query_value(total.sum, chunk, metric);
  }

 private:
  ATOLL_HD void clear() {
    ATOLL_UNROLL
    for (Key& key : top_) key = Key{} + kEmptyKey;
  }

  Key top_[K];
};

// Sorts the entire query in scratch memory. A sorting network still sorts when its items are sorted blocks
// and its comparators merge two of them, which cuts memory traffic to a third or less.
template <class Real, class Key, class Encoding>
class FullSortAccumulator {
 public:
  ATOLL_HD explicit FullSortAccumulator(Scratch<Key> scratch) : keys_(scratch) {}

  ATOLL_HD void push(const Real (&scores)[kChunkRows], const RowChunk& chunk, const MetricSpec& metric) {
    Key keys[kChunkRows];
    make_sorted_keys<Encoding>(scores, chunk, metric, keys);
    ATOLL_UNROLL
    for (const Key& key : keys) keys_[size_++] = key;
  }

  ATOLL_HD Real finish(const RowChunk& chunk, const MetricSpec& metric) {
    while (size_ % kBlockKeys != 0) keys_[size_++] = Key{} + kEmptyKey;
    for (std::uint32_t block = 0; block < size_ / kBlockKeys; ++block) sort_block(block);
    merge_exchange(size_ / kBlockKeys,
                   [this](std::uint32_t high, std::uint32_t low) { merge_blocks(high, low); });

    DiscountedSum<Real, Key, Encoding> total;
    const std::uint32_t depth = lane_min(size_, metric.depth);
    for (std::uint32_t rank = 0; rank < depth; ++rank) {
      total.add(keys_[rank], metric.discounts[rank], chunk, metric);
    }
    size_ = 0;
    return query_value(total.sum, chunk, metric);
  }

 private:
  static constexpr int kBlockKeys = 2 * kChunkRows;

  // A block starts as two sorted chunks.
  ATOLL_HD void sort_block(std::uint32_t block) {
    Key keys[kBlockKeys];
    ATOLL_UNROLL
    for (int i = 0; i < kChunkRows; ++i) {
      keys[i] = keys_[block * kBlockKeys + i];
      keys[kBlockKeys - 1 - i] = keys_[block * kBlockKeys + kChunkRows + i];
    }
    merge_and_store(keys, block);
  }

  // Leaves the larger half of two sorted blocks in `high_block`, and both sorted.
  ATOLL_HD void merge_blocks(std::uint32_t high_block, std::uint32_t low_block) {
    Key high[kBlockKeys];
    Key low[kBlockKeys];
    ATOLL_UNROLL
    for (int i = 0; i < kBlockKeys; ++i) {
      high[i] = keys_[high_block * kBlockKeys + i];
      low[i] = keys_[low_block * kBlockKeys + kBlockKeys - 1 - i];
      compare_exchange(high[i], low[i]);
    }
    merge_and_store(high, high_block);
    merge_and_store(low, low_block);
  }

  ATOLL_HD void merge_and_store(Key (&bitonic)[kBlockKeys], std::uint32_t block) {
    bitonic_merge(bitonic);
    ATOLL_UNROLL
    for (int i = 0; i < kBlockKeys; ++i) keys_[block * kBlockKeys + i] = bitonic[i];
  }

  Scratch<Key> keys_;
  std::uint32_t size_ = 0;
};

// Counts the rows whose score, clamped to the label range and rounded, equals their label.
template <class Real, class Key>
class AccuracyAccumulator {
 public:
  ATOLL_HD explicit AccuracyAccumulator(Scratch<Key> /*unused*/) {}

  ATOLL_HD void push(const Real (&scores)[kChunkRows], const RowChunk& chunk, const MetricSpec& metric) {
    constexpr float kMaxSquaredError = 0.5F * 0.5F;
    ATOLL_UNROLL
    for (int i = 0; i < kChunkRows; ++i) {
      const Real clamped =
          lane_min(lane_max(scores[i], Real{} + metric.min_label), Real{} + metric.max_label);
      const Real error = clamped - reinterpret_bits<float>(chunk.tags[i]);
      correct_ += error * error < kMaxSquaredError ? Real{} + 1.0F : Real{};
    }
  }

  ATOLL_HD Real finish(const RowChunk& /*chunk*/, const MetricSpec& /*metric*/) {
    const Real correct = correct_;
    correct_ = Real{};
    return correct;
  }

 private:
  Real correct_{};
};

template <class T>
struct TypeTag {
  using Type = T;
};

// Calls `function` with the TypeTag of the accumulator that implements `algorithm`.
template <class Real, class Key, class Encoding = FixedPointKeys, class Function>
inline void dispatch_accumulator(MetricAlgorithm algorithm, const Function& function) {
  switch (algorithm) {
    case MetricAlgorithm::kSmallTopK:
      return function(TypeTag<TopKAccumulator<Real, Key, Encoding, kSmallTopK>>{});
    case MetricAlgorithm::kLargeTopK:
      return function(TypeTag<TopKAccumulator<Real, Key, Encoding, kLargeTopK>>{});
    case MetricAlgorithm::kFullSort:
      return function(TypeTag<FullSortAccumulator<Real, Key, Encoding>>{});
    case MetricAlgorithm::kAccuracy:
      return function(TypeTag<AccuracyAccumulator<Real, Key>>{});
  }
}

}  // namespace Atoll::rank
