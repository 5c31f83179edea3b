// Decides when EAX moves from stage 1 (single AB-cycles) to stage 2 (block2), and when it has converged.
// Checkpoints store this class's bytes, so its fields must keep their types and their order.
#pragma once

#include <cstdint>
#include <limits>

#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

// Sums over the pairs of a generation.
struct GenerationTally {
  int pairs = 0;
  int replaced = 0;  // parents
  std::int64_t children = 0;
  std::int64_t improving = 0;  // children

  ATOLL_HD void add(const PairResult& result) {
    *this = *this + GenerationTally{1, int{result.gain > 0}, result.children, result.improving};
  }
  ATOLL_HD GenerationTally operator+(const GenerationTally& other) const {
    return {pairs + other.pairs, replaced + other.replaced, children + other.children,
            improving + other.improving};
  }
};

class Stage {
 public:
  // Individual 0 may be a warm start or an immigrant, so far ahead that it would hide the others' progress.
  // The best length that a stage follows is that from this individual on.
  static constexpr int kFirstFollowed = 1;

  ATOLL_HD bool has_begun() const { return generations_ > 0; }
  ATOLL_HD bool uses_block2() const { return number_ >= kBlock2; }
  ATOLL_HD bool is_finished() const { return number_ >= kFinished; }
  // Whether the population has nothing more to find. The two predicates say whether all its tours are equally
  // long, and whether the first two are the same; each is called only if need be.
  template <class AllEqual, class FirstTwoSame>
  ATOLL_HD bool has_converged(AllEqual all_equally_long, FirstTwoSame first_two_same) const {
    // A few initial tours can tie by chance, so equal lengths count only once they have bred.
    return is_finished() || (all_equally_long() && (has_begun() || first_two_same()));
  }

  // A tour from elsewhere joins when stage 1 ends, so that the others have first found good edges of their
  // own.
  template <class HasConverged>
  ATOLL_HD bool admits_immigrant(HasConverged has_converged) const {
    return uses_block2() || has_converged();
  }

  // The most A-edges that a cycle in an E-set may have. A long cycle brings B's bad edges with its good ones,
  // and is slow to try. So the limit starts low, grows with the generations, and doubles with each that
  // stalls.
  ATOLL_HD int max_cycle_edges() const {
    constexpr int kFirst = 8;
    constexpr int kDoublings = 7;
    constexpr int kGenerationsPerDoubling = 7;
    constexpr std::int64_t kLastGrowth = kDoublings * kGenerationsPerDoubling;
    const auto age =
        static_cast<int>(uses_block2() || generations_ > kLastGrowth ? kLastGrowth : generations_);
    const int doubled = kFirst << age / kGenerationsPerDoubling;
    const int grown = doubled + doubled * (age % kGenerationsPerDoubling) / kGenerationsPerDoubling;
    return stalled_ < 2 * kStallLimit ? grown << stalled_ : std::numeric_limits<int>::max();
  }

  // For bytes read from a checkpoint.
  ATOLL_HD bool is_valid() const {
    return within(number_, kSingle, kFinished) && within(generations_, 0, kMaxGenerations) &&
           within(stalled_, 0, kMaxGenerations);
  }

  // A generation is stalled if it finds no new best length and few individuals improve. A stage ends when
  // enough have stalled since the last new best. On a large tour some child of every pair improves for long,
  // so stage 1 also ends once few of all children do.
  ATOLL_HD void record_generation(Cost best, const GenerationTally& tally) {
    if (is_finished()) return;
    ++generations_;
    if (best < best_) {
      best_ = best;
      stalled_ = 0;
    } else if (tally.replaced * kStalledBelowOneIn < tally.pairs) {
      ++stalled_;
    }
    const bool is_exhausted = number_ == kSingle && generations_ > kStallLimit &&
                              tally.improving * kExhaustedBelowOneIn < tally.children;
    if (stalled_ < kStallLimit * number_ && !is_exhausted) return;
    ++number_;
    stalled_ = 0;
  }

 private:
  static constexpr int kSingle = 1;
  static constexpr int kBlock2 = 2;
  static constexpr int kFinished = 3;

  static constexpr int kStalledBelowOneIn = 8;     // "few" is less than one individual in this many
  static constexpr int kExhaustedBelowOneIn = 50;  // and less than one child in this many
  static constexpr int kStallLimit = 10;           // generations in stage 1; stage 2 allows twice as many
  static constexpr std::int64_t kMaxGenerations = std::int64_t{1} << 60;  // leaves room to count on

  ATOLL_HD static bool within(std::int64_t value, std::int64_t min, std::int64_t max) {
    return min <= value && value <= max;
  }

  std::int64_t number_ = kSingle;
  std::int64_t generations_ = 0;
  std::int64_t stalled_ = 0;
  Cost best_ = std::numeric_limits<Cost>::max();
};

}  // namespace Atoll::tsp
