#include "engine/evolution/parameter_checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "support/text.hpp"

namespace Atoll {

std::optional<std::string> fault_of_number(const Parameter& parameter, double largest) {
  const double min = parameter.min;
  const double max = parameter.max;
  if (std::isnan(min) || std::isnan(max))
    return fmt::format("it needs both bounds, as in {} = {{ min = 0, max = 10 }}", parameter.name);
  if (std::abs(min) > largest || std::abs(max) > largest)
    return fmt::format("a bound cannot pass ±{:g}", largest);
  if (min > max) return fmt::format("min is {}, which is above max, {}", min, max);
  if (parameter.log && min <= 0) return fmt::format("min is {}, and log = true needs it above 0", min);
  if (!parameter.start_text.empty())
    return fmt::format("start cannot be {}; give a number", quote(parameter.start_text));
  if (const auto& start = parameter.start; start && !(min <= *start && *start <= max))
    return fmt::format("start is {}, which is not from min to max, {} to {}", *start, min, max);
  return std::nullopt;
}

}  // namespace Atoll
