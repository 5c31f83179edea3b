// How trials travel and are stored, and which of them count as failed.
#pragma once

#include <span>

#include "custom/black_box.hpp"
#include "engine/tasks/solution_store.hpp"

namespace Atoll::custom {

// docs/reference/checkpoints.md gives the format. Decoding throws RunError for bytes that are cut short.
Solution encode(const Trial& trial);
Trial decode(const Solution& solution);

// The commonest number of values beyond the objectives, among the trials that have enough finite ones.
std::optional<int> count_constraints(std::span<const Trial> trials, int objectives);

// Turns the trial into a failure unless it has these many values, all finite.
void judge(Trial& trial, int objectives, std::optional<int> constraints);

}  // namespace Atoll::custom
