// Randomness as a pure function of (seed, island, generation, individual, purpose): Philox4x32-10 from cuRAND
// on the device, and a bit-identical twin on the host. No generator state is ever shared or saved.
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
  kCycleChoice = 5,
  kSampling = 6,
  kData = 7,
};

struct PhiloxBlock {
  std::uint32_t a, b, c, d;
};

ATOLL_HD PhiloxBlock philox(PhiloxBlock counter, std::uint64_t key) {
  auto low = static_cast<std::uint32_t>(key);
  auto high = static_cast<std::uint32_t>(key >> 32);
#ifdef __CUDA_ARCH__
  const uint4 words = curand_Philox4x32_10({counter.a, counter.b, counter.c, counter.d}, {low, high});
  return {words.x, words.y, words.z, words.w};
#else
  for (int round = 0; round < 10; ++round) {
    const std::uint64_t first = std::uint64_t{0xD2511F53} * counter.a;
    const std::uint64_t second = std::uint64_t{0xCD9E8D57} * counter.c;
    counter = {static_cast<std::uint32_t>(second >> 32) ^ counter.b ^ low, static_cast<std::uint32_t>(second),
               static_cast<std::uint32_t>(first >> 32) ^ counter.d ^ high, static_cast<std::uint32_t>(first)};
    low += 0x9E3779B9;
    high += 0xBB67AE85;
  }
  return counter;
#endif
}

// Gives each item its own bits from one random word, so that lanes can draw for their items in any order.
ATOLL_HD std::uint32_t bits_for(int item, std::uint32_t word) {
  word += static_cast<std::uint32_t>(item) * 0x9E3779B9;
  word = (word ^ word >> 16) * 0x85EBCA6B;
  return (word ^ word >> 13) * 0xC2B2AE35;
}

// One island in one generation of one run.
struct RandomKey {
  std::uint64_t seed = 0;
  int island = 0;
  std::int64_t generation = 0;
};

class Random {
 public:
  ATOLL_HD Random(const RandomKey& random_key, std::int64_t individual, Purpose purpose)
      : key_(random_key.seed),
        counter_{0, static_cast<std::uint32_t>(individual), static_cast<std::uint32_t>(random_key.generation),
                 static_cast<std::uint32_t>(random_key.island) << 8 | static_cast<std::uint32_t>(purpose)} {}

  ATOLL_HD std::uint32_t bits() {
    if (left_ == 0) {
      words_ = philox(counter_, key_);
      ++counter_.a;
      left_ = 4;
    }
    // Shifting instead of indexing keeps the words in registers on the device.
    const std::uint32_t word = words_.a;
    words_ = {words_.b, words_.c, words_.d, 0};
    --left_;
    return word;
  }

  // In [0, bound). No value is favoured by more than bound / 2^32.
  ATOLL_HD int below(int bound) { return static_cast<int>(std::uint64_t{bits()} * bound >> 32); }

  // In [0, 1), with 24 and 53 random bits.
  ATOLL_HD float unit() { return static_cast<float>(bits() >> 8) * 0x1p-24F; }
  ATOLL_HD double precise_unit() {
    const std::uint64_t high = bits();
    return static_cast<double>(high << 21 | bits() >> 11) * 0x1p-53;
  }

  ATOLL_HD bool chance(double probability) { return bits() * 0x1p-32 < probability; }

  // Writes a uniformly random order of 0 .. count - 1.
  template <class T>
  ATOLL_HD void permutation(T* items, int count) {
    for (int i = 0; i < count; ++i) {
      const int other = below(i + 1);
      if (other != i) items[i] = items[other];
      items[other] = static_cast<T>(i);
    }
  }

 private:
  std::uint64_t key_;
  PhiloxBlock counter_;
  PhiloxBlock words_{};
  int left_ = 0;
};

}  // namespace Atoll
