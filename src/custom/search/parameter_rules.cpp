#include "custom/search/parameter_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "engine/checks.hpp"
#include "engine/evolution/interval.hpp"
#include "engine/evolution/parameter_checks.hpp"
#include "engine/evolution/permutation.hpp"
#include "support/text.hpp"

namespace Atoll::custom {
namespace {

// A range's width must be finite, and half an integer's step exact.
constexpr double kLargestReal = 1e300;
constexpr double kLargestInteger = 1e15;
constexpr int kMaxItems = 10'000;

bool is_whole(double number) { return std::trunc(number) == number; }

std::optional<std::string> fault_of_integer(const Parameter& parameter) {
  if (auto fault = fault_of_number(parameter, kLargestInteger)) return fault;
  if (is_whole(parameter.min) && is_whole(parameter.max) && is_whole(parameter.start.value_or(0)))
    return std::nullopt;
  return "an integer's min, max and start must be whole numbers";
}

std::optional<std::string> fault_of_list(const Parameter& parameter) {
  const bool has_bounds = !std::isnan(parameter.min) || !std::isnan(parameter.max);
  if (has_bounds || parameter.log || parameter.integer ||
      (!parameter.choices.empty() && parameter.permutation != 0))
    return "give it either bounds, or choices, or a permutation";
  if (parameter.permutation < 0 || parameter.permutation > kMaxItems)
    return fmt::format("a permutation has from 1 to {} items, not {}", kMaxItems, parameter.permutation);
  std::set<std::string> seen;
  for (const std::string& choice : parameter.choices) {
    if (!seen.insert(choice).second) return fmt::format("the choice {} comes twice", quote(choice));
  }
  if (is_value_of(parameter, start_of(parameter))) return std::nullopt;
  return parameter.choices.empty()
             ? fmt::format("start must list each item from 0 to {} once", parameter.permutation - 1)
             : "start is none of the choices";
}

std::optional<std::string> fault_of(const Parameter& parameter) {
  if (!parameter.is_number()) return fault_of_list(parameter);
  return parameter.integer ? fault_of_integer(parameter) : fault_of_number(parameter, kLargestReal);
}

double starting_choice(const Parameter& parameter) {
  const auto is_start = [&](const std::string& choice) {
    if (parameter.start) return parse_real(choice) == parameter.start;
    return parameter.start_text.empty() || choice == parameter.start_text;
  };
  return static_cast<double>(std::ranges::find_if(parameter.choices, is_start) - parameter.choices.begin());
}

std::vector<double> starting_order(const Parameter& parameter) {
  if (parameter.start) return {*parameter.start};
  std::vector<double> order;
  if (parameter.start_text.empty()) {
    order.resize(parameter.permutation);
    std::iota(order.begin(), order.end(), 0);
    return order;
  }
  std::string text = parameter.start_text;
  std::ranges::replace_if(
      text, [](char letter) { return std::string_view("[],\n").find(letter) != std::string_view::npos; },
      ' ');
  for (std::string_view rest = text; !trim(rest).empty();)
    order.push_back(parse_real(take_word(rest)).value_or(-1));
  return order;
}

}  // namespace

void check_parameters(const std::vector<Parameter>& parameters) {
  refuse_if(parameters.empty() || parameters.size() > kMaxParameters, "custom.parameters",
            fmt::format("there are {}; list from 1 to {}, as in rate = {{ min = 0, max = 10 }}",
                        parameters.size(), kMaxParameters));
  std::set<std::string> names;
  for (const Parameter& parameter : parameters) {
    refuse_if(parameter.name.empty() || !names.insert(parameter.name).second, "custom.parameters",
              fmt::format("the name {} is empty or comes twice", quote(parameter.name)));
    if (const auto fault = fault_of(parameter))
      throw OptionError("custom.parameters." + parameter.name, *fault);
  }
}

std::vector<double> start_of(const Parameter& parameter) {
  if (!parameter.choices.empty()) return {starting_choice(parameter)};
  if (parameter.permutation > 0) return starting_order(parameter);
  const double middle = Interval{parameter.min, parameter.max, parameter.log}.at_fraction(0.5);
  return {parameter.start.value_or(parameter.integer ? std::round(middle) : middle) + 0.0};
}

bool is_value_of(const Parameter& parameter, std::span<const double> values) {
  if (parameter.is_number())
    return parameter.min <= values[0] && values[0] <= parameter.max &&
           (!parameter.integer || is_whole(values[0]));
  const int count = std::max(parameter.permutation, static_cast<int>(parameter.choices.size()));
  if (!std::ranges::all_of(values,
                           [&](double value) { return is_whole(value) && 0 <= value && value < count; }))
    return false;
  const std::vector<int> items(values.begin(), values.end());
  return parameter.permutation == 0 || (std::ssize(items) == count && is_permutation(items.data(), count));
}

}  // namespace Atoll::custom
