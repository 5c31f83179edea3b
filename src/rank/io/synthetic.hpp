// Synthetic judged data for benchmarks and samples. Labels come from a hidden model plus noise, so there is
// something to learn; no figure measured on it says anything about ranking quality on real data.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "rank/dataset.hpp"

namespace Atoll::rank {

struct Shape {
  int rows = 0;
  int queries = 0;  // at most half the rows
  int features = 0;
};

// Of the training files of Yahoo's Learning to Rank Challenge set 1, and of MSLR-WEB30K's first fold.
inline constexpr Shape kYahooShape{473'134, 19'944, 700};
inline constexpr Shape kWeb30kShape{2'270'296, 18'919, 136};

// Fills in the fields of `given` that are 0 from `like`, keeping its rows per query. Throws InputError if
// that leaves a query fewer than two rows.
Shape complete_shape(Shape given, const Shape& like);

// Features have four decimals in [0, 1) and labels run from 0 to 4; every query has two different ones. The
// hidden model depends on the number of features alone, so another seed gives a test set.
Dataset synthesise(const Shape& shape, std::uint64_t seed, int threads);

struct Notation {
  int decimals = 4;
  bool dense = false;  // `label qid f1 ... fN` in place of LETOR text
};

// The same as text, a query at a time.
void write_synthetic(const Shape& shape, std::uint64_t seed, const Notation& notation, int threads,
                     const std::function<void(std::string_view)>& write);

}  // namespace Atoll::rank
