// A named real number that is to be tuned. This header is installed, and so C++17.
#pragma once

#include <limits>
#include <optional>
#include <string>

namespace Atoll {

struct Parameter {
  std::string name;
  double min = std::numeric_limits<double>::quiet_NaN();  // both bounds are required
  double max = std::numeric_limits<double>::quiet_NaN();
  std::optional<double> start = {};  // its present value; by default, the middle of its range
  bool log = false;                  // whether to search it on a logarithmic scale
};

inline bool operator==(const Parameter& one, const Parameter& other) {
  return one.name == other.name && one.min == other.min && one.max == other.max && one.start == other.start &&
         one.log == other.log;
}

}  // namespace Atoll
