// A named value that is to be tuned. This header is installed, and so C++17.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace Atoll {

// A real number within bounds, unless `integer`, `choices` or `permutation` is set.
struct Parameter {
  std::string name;
  double min = std::numeric_limits<double>::quiet_NaN();  // a number needs both bounds
  double max = std::numeric_limits<double>::quiet_NaN();
  std::optional<double> start = {};  // its present value; by default, the middle of its range
  bool log = false;                  // whether to search it on a logarithmic scale
  bool integer = false;
  std::vector<std::string> choices = {};
  int permutation = 0;          // the number of items that it puts in order
  std::string start_text = {};  // in place of `start`: a choice, or an order such as "2,0,1"

  static Parameter whole(std::string name, double min, double max) {
    return {std::move(name), min, max, {}, false, true};
  }
  static Parameter choice(std::string name, std::vector<std::string> choices) {
    Parameter parameter{std::move(name)};
    parameter.choices = std::move(choices);
    return parameter;
  }
  static Parameter order(std::string name, int items) {
    Parameter parameter{std::move(name)};
    parameter.permutation = items;
    return parameter;
  }

  bool is_number() const { return choices.empty() && permutation == 0; }
  bool is_real() const { return is_number() && !integer; }
};

inline bool operator==(const Parameter& one, const Parameter& other) {
  const auto members = [](const Parameter& of) {
    return std::tie(of.name, of.start, of.log, of.integer, of.choices, of.permutation, of.start_text);
  };
  return members(one) == members(other) &&
         (!one.is_number() || (one.min == other.min && one.max == other.max));
}

}  // namespace Atoll
