// Randomness as a pure function of (seed, island, generation, individual, purpose): Philox4x32-10 from cuRAND
// on the device, and a bit-identical version on the host. No generator state is ever shared or saved.
#pragma once

#ifdef __CUDACC__
#include <curand_kernel.h>
#endif

#include <cstdint>

#include "kernels/common/portable.hpp"

namespace Atoll {

// Keeps apart the streams of one individual in one generation. Renumbering changes every seeded result.
enum class Purpose : std::uint32_t {
  kInitial = 0,
  kBreeding = 1,
  kMigration = 2,
  kPairing = 3,
  kTracing = 4,
  kESet = 5,
  kSampling = 6,
  kData = 7,
};

// A counter, or the four random words made from it.
struct PhiloxBlock {
  std::uint32_t a, b, c, d;
};

// The multipliers and the key increments are those that define Philox4x32.
ATOLL_HD PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key) {
  auto low = static_cast<std::uint32_t>(key);
  auto high = static_cast<std::uint32_t>(key >> 32);
#ifdef __CUDA_ARCH__
  const uint4 words = curand_Philox4x32_10({counter.a, counter.b, counter.c, counter.d}, {low, high});
  return {words.x, words.y, words.z, words.w};
#else
  constexpr int kRounds = 10;
  constexpr std::uint64_t kFirstMultiplier = 0xD2511F53;
  constexpr std::uint64_t kSecondMultiplier = 0xCD9E8D57;
  constexpr std::uint32_t kLowIncrement = 0x9E3779B9;
  constexpr std::uint32_t kHighIncrement = 0xBB67AE85;
  for (int round = 0; round < kRounds; ++round) {
    const std::uint64_t first = kFirstMultiplier * counter.a;
    const std::uint64_t second = kSecondMultiplier * counter.c;
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter.b ^ low, static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter.d ^ high, static_cast<std::uint32_t>(first)};
    low += kLowIncrement;
    high += kHighIncrement;
  }
  return counter;
#endif
}

// Hashes an item with one random word, so that lanes can get random bits for their items in any order. The
// item is spread by the golden ratio, and mixed with the multipliers of MurmurHash3. The high bits are best.
ATOLL_HD std::uint32_t bits_for(int item, std::uint32_t word) {
  word += static_cast<std::uint32_t>(item) * 0x9E3779B9;
  word = (word ^ (word >> 16)) * 0x85EBCA6B;
  return (word ^ (word >> 13)) * 0xC2B2AE35;
}

// Scales 32 random bits to [0, bound). No value is favoured by more than bound / 2^32.
ATOLL_HD int scale_below(std::uint32_t word, int bound) {
  return static_cast<int>(std::uint64_t{word} * bound >> 32);
}

// Identifies one island in one generation of one run.
struct RandomKey {
  std::uint64_t seed = 0;
  int island = 0;
  std::int64_t generation = 0;
};

// One stream of random numbers. The seed is the Philox key, and the counter is (block number, individual,
// generation, island and purpose). Copies give the same numbers, so the lanes of a team can each hold one.
class Random {
 public:
  ATOLL_HD Random(const RandomKey& random_key, std::int64_t individual, Purpose purpose)
      : key_(random_key.seed),
        counter_{0, static_cast<std::uint32_t>(individual), static_cast<std::uint32_t>(random_key.generation),
                 static_cast<std::uint32_t>(random_key.island) << kPurposeBits |
                     static_cast<std::uint32_t>(purpose)} {}

  // 32 random bits.
  ATOLL_HD std::uint32_t bits() {
    if (words_left_ == 0) {
      words_ = philox(counter_, key_);
      ++counter_.a;
      words_left_ = 4;
    }
    // Shifting instead of indexing keeps the words in registers on the device.
    const std::uint32_t word = words_.a;
    words_ = {words_.b, words_.c, words_.d, 0};
    --words_left_;
    return word;
  }

  // In [0, bound).
  ATOLL_HD int below(int bound) { return scale_below(bits(), bound); }

  // In [0, 1), with 24 and 53 random bits.
  ATOLL_HD float unit() { return static_cast<float>(bits() >> 8) * 0x1p-24F; }
  ATOLL_HD double precise_unit() {
    const std::uint64_t high = bits();
    return static_cast<double>(high << 21 | bits() >> 11) * 0x1p-53;
  }

  // True with the given probability.
  ATOLL_HD bool chance(double probability) { return bits() * 0x1p-32 < probability; }

  // Writes a uniformly random permutation of 0 .. count - 1, by the inside-out Fisher-Yates shuffle.
  template <class T>
  ATOLL_HD void permutation(T* items, int count) {
    for (int i = 0; i < count; ++i) {
      const int other = below(i + 1);
      if (other != i) items[i] = items[other];
      items[other] = static_cast<T>(i);
    }
  }

 private:
  static constexpr int kPurposeBits = 8;

  std::uint64_t key_;
  PhiloxBlock counter_;
  PhiloxBlock words_{};
  int words_left_ = 0;
};

}  // namespace Atoll
