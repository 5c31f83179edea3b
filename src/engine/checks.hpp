// The checks of options that need no data. Each throws OptionError. The solvers make them, and a caller may
// make them earlier, before it spends time on loading.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <string>

#include "engine/options.hpp"

namespace Atoll {

// The values that a numeric option may take, both ends included. The table of config keys quotes them.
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

inline constexpr Bounds kEvaluations{1, 1e15};

inline constexpr Bounds kGpuIndex{0, 1023};
inline constexpr Bounds kGpusPerNode{1, 1024};
inline constexpr Bounds kThreads{1, 1024};
inline constexpr Bounds kPopulation{2, kMaxIndividuals};
inline constexpr Bounds kTournament{1, 1024};
inline constexpr Bounds kIslands{1, kMaxIslands};

}  // namespace bounds

template <class Number>
void check_bounds(const char* option, Number value, const Bounds& bounds) {
  if (std::isfinite(value) && bounds.contain(static_cast<double>(value))) return;
  throw OptionError(option,
                    fmt::format("it cannot be {}; give {}{}", value,
                                std::is_integral_v<Number> ? "an integer" : "a number", describe(bounds)));
}

template <class Number>
void check_bounds(const char* option, const std::optional<Number>& value, const Bounds& bounds) {
  if (value) check_bounds(option, *value, bounds);
}

inline void refuse_if(bool is_wrong, const char* option, const std::string& complaint) {
  if (is_wrong) throw OptionError(option, complaint);
}

void check_common_options(const CommonOptions& options);

// Refuses options that insist on a GPU.
void refuse_gpus(const CommonOptions& options, const std::string& complaint);
}  // namespace Atoll
