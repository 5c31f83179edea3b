// Throws OptionError for a numeric option that is out of its bounds.
#pragma once

#include <fmt/core.h>

#include <cmath>
#include <optional>
#include <type_traits>

#include "api/bounds.hpp"
#include "api/options.hpp"

namespace Atoll {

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

}  // namespace Atoll
