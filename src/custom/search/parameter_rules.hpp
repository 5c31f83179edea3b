// What each kind of parameter may be, and which values it has.
#pragma once

#include <span>
#include <vector>

#include "engine/evolution/parameter.hpp"

namespace Atoll::custom {

// Throws OptionError.
void check_parameters(const std::vector<Parameter>& parameters);

// These take a parameter that has passed the checks. Values are as a Point holds them.
std::vector<double> start_of(const Parameter& parameter);
bool is_value_of(const Parameter& parameter, std::span<const double> values);

}  // namespace Atoll::custom
