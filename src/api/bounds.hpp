// The values that numeric options may take. The API checks them, and the table of config keys quotes them.
#pragma once

#include <limits>
#include <string>

#include "rank/model.hpp"

namespace Atoll {

// Both ends are included.
struct Bounds {
  double min = 0;
  double max = std::numeric_limits<double>::infinity();

  bool contain(double value) const { return min <= value && value <= max; }
};

// As in " from 2 to 100", to follow "an integer" or "a number". Empty if there is no lower bound.
std::string describe(const Bounds& bounds);

namespace bounds {

inline constexpr double kMaxIndividuals = 1 << 28;  // leaves an int room for sums of such counts
inline constexpr double kMaxIslands = 1 << 20;      // random streams count islands in 24 bits
inline constexpr double kMaxGenerations = 4e9;      // and generations in 32

inline constexpr Bounds kAny{-std::numeric_limits<double>::infinity()};
inline constexpr Bounds kNonNegative{0};
inline constexpr Bounds kFraction{0, 1};
inline constexpr Bounds kIndividuals{0, kMaxIndividuals};
inline constexpr Bounds kGenerations{0, kMaxGenerations};
inline constexpr Bounds kPositiveGenerations{1, kMaxGenerations};

inline constexpr Bounds kGpuIndex{0, 1023};
inline constexpr Bounds kGpusPerNode{1, 1024};
inline constexpr Bounds kThreads{1, 1024};
inline constexpr Bounds kPopulation{2, kMaxIndividuals};
inline constexpr Bounds kTournament{1, 1024};
inline constexpr Bounds kIslands{1, kMaxIslands};
inline constexpr Bounds kChildren{1, 256};
inline constexpr Bounds kSeeds{1, 10'000};
inline constexpr Bounds kHoldout{0.01, 0.9};
inline constexpr Bounds kRidge{0, 1e9};
inline constexpr Bounds kStep{0, 100};
inline constexpr Bounds kStepLengths{1, 20};
inline constexpr Bounds kPieces{1, 64};
inline constexpr Bounds kFeatures{1, rank::kHighestFeatureId};
inline constexpr Bounds kFolds{2, 20};
inline constexpr Bounds kRankConstant{1, rank::kMaxRankConstant};

}  // namespace bounds
}  // namespace Atoll
