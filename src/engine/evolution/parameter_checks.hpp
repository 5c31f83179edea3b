// What makes a parameter one that can be searched.
#pragma once

#include <optional>
#include <string>

#include "engine/evolution/parameter.hpp"

namespace Atoll {

// So many still fit a config.
inline constexpr std::size_t kMaxParameters = 5000;

// What is wrong with a number's bounds or start, if anything. No bound may pass ±`largest`.
std::optional<std::string> fault_of_number(const Parameter& parameter, double largest);

}  // namespace Atoll
