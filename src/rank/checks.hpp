// The checks of the options for rankers and for fusion that need no data. Each throws OptionError.
#pragma once

#include "all_options.hpp"
#include "engine/checks.hpp"
#include "rank/metrics.hpp"

namespace Atoll::rank {

inline constexpr Bounds kHoldoutBounds{0.01, 0.9};
inline constexpr Bounds kRidgeBounds{0, 1e9};
inline constexpr Bounds kStepBounds{0, 100};
inline constexpr Bounds kStepLengthsBounds{1, 20};
inline constexpr Bounds kPiecesBounds{1, 64};
inline constexpr Bounds kFeaturesBounds{1, kHighestFeatureId};
inline constexpr Bounds kFoldsBounds{2, 20};
inline constexpr Bounds kRiskBounds{0, 100};  // beyond it, fixed point would blur the gains
inline constexpr Bounds kRateBounds{0, 1e15};
inline constexpr Bounds kRankConstantBounds{1, kMaxRankConstant};

// These include the common checks.
void check_options(const Options& options);
void check_fusion_options(const Options& options);

// Of the runs to fuse.
void check_run_count(std::size_t runs);

Metric checked_metric(const std::string& option, const std::string& name);

}  // namespace Atoll::rank
