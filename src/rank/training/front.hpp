// The front between relevance and a second objective. A few searches each maximise one blend of the two, and
// the models between their answers fill the gaps, unless a RefinedFront has searched there too.
#pragma once

#include <array>

#include "rank/training/trainer.hpp"

namespace Atoll::rank {

// Of the searches beside the one for relevance alone, as multiples of even_rate(). They are densest where
// little relevance is given up.
inline constexpr std::array kFrontRates{0.06, 0.11, 0.2, 0.38, 0.7, 1.3, 2.4};
inline constexpr int kStepsBetweenSearches = 3;
inline constexpr int kMaxFrontPoints = kFrontRates.size() * kStepsBetweenSearches + 1;

// The first trainer and champion are for relevance alone, on the split, and give the first point. The others
// follow by rising rate. `refined` takes the place of the first so many models after that point.
std::vector<FrontPoint> trace_front(const Split& split, std::span<const std::unique_ptr<Trainer>> trainers,
                                    std::span<const Individual> champions,
                                    std::span<const Individual> refined, int threads);

// The last point that is within `give_up` of the first one's fitness, on the part that chooses.
std::size_t choose_point(const std::vector<FrontPoint>& front, const Split& split, double give_up);

}  // namespace Atoll::rank
