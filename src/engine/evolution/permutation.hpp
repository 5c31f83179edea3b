// Breeding of permutations of 0 .. size - 1.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "kernels/common/random.hpp"

namespace Atoll {

struct PermutationRates {
  double crossover = 0.9;
  double mutation = 0.3;
};

template <class Gene>
bool is_permutation(const Gene* genes, int size) {
  std::vector<bool> seen(size);
  for (int i = 0; i < size; ++i) {
    if (static_cast<std::size_t>(genes[i]) >= seen.size() || seen[genes[i]]) return false;
    seen[genes[i]] = true;
  }
  return true;
}

// A random non-empty range [first, second).
inline std::pair<int, int> random_segment(int size, Random& random) {
  const int one = random.below(size);
  const int other = random.below(size);
  return {std::min(one, other), std::max(one, other) + 1};
}

// The child keeps the mother's segment [begin, end) in place. The other genes follow it round, in the order
// that they have in the father from `from` on.
template <class Gene>
void order_crossover(const Gene* mother, const Gene* father, Gene* child, int size, int begin, int end,
                     int from) {
  thread_local std::vector<std::uint8_t> wanted_storage;
  thread_local std::vector<Gene> rest_storage;
  wanted_storage.assign(size, 1);
  rest_storage.resize(size + 1);
  std::uint8_t* const wanted = wanted_storage.data();
  Gene* const rest = rest_storage.data();

  for (int i = begin; i < end; ++i) wanted[mother[i]] = 0;
  int count = 0;
  const auto offer = [&](Gene gene) {
    rest[count] = gene;  // always stored, since a branch here would be unpredictable
    count += wanted[gene];
  };
  std::for_each(father + from, father + size, offer);
  std::for_each(father, father + from, offer);
  std::copy(rest + size - end, rest + count, child);
  std::copy(mother + begin, mother + end, child + begin);
  std::copy(rest, rest + size - end, child + end);
}

// Order crossover, then the inversion of a segment. In a cycle only neighbours matter and places do not, so
// the father's order is taken up at the segment's last gene.
template <class Gene>
void breed_permutation(const Gene* mother, const Gene* father, Gene* child, int size,
                       const PermutationRates& rates, Random& random, bool cyclic = false) {
  if (random.chance(rates.crossover)) {
    const auto [begin, end] = random_segment(size, random);
    const auto from = cyclic ? std::find(father, father + size, mother[end - 1]) - father : end;
    order_crossover(mother, father, child, size, begin, end, static_cast<int>(from));
  } else {
    std::copy_n(mother, size, child);
  }
  if (random.chance(rates.mutation)) {
    const auto [begin, end] = random_segment(size, random);
    std::reverse(child + begin, child + end);
  }
}

}  // namespace Atoll
