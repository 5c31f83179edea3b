// When two vehicles, or two days, are the same to the search. Names do not count.
#pragma once

#include <cstdint>

#include "vrp/day.hpp"

namespace Atoll::vrp::rich {

// For each vehicle, the first that is like it.
std::vector<int> first_alike(const std::vector<Day::Vehicle>& vehicles);

// With the routes that a search starts from. Checkpoints store it, so it must never change.
std::uint64_t fingerprint_of(const Day& day, const Routes& given);

}  // namespace Atoll::vrp::rich
