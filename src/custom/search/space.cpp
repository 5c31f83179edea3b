#include "custom/search/space.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "custom/search/parameter_rules.hpp"

namespace Atoll::custom {

double NumberAxis::value_at(double fraction) const {
  const double value = range.at_fraction(fraction);
  // Adding 0 leaves no negative zero, which would be another point.
  return (is_integer ? std::clamp(std::round(value), range.min + 0.5, range.max - 0.5) : value) + 0.0;
}

double NumberAxis::step_at(double value) const {
  return is_integer ? fraction_of(value + 0.5) - fraction_of(value - 0.5) : 0;
}

Space::Space(std::vector<Parameter> parameters) : parameters_(std::move(parameters)) {
  check_parameters(parameters_);
  for (const Parameter& parameter : parameters_) add(parameter);
  dimension_ = std::max(dimension_, 1);
  size_ = count_points();
}

void Space::add(const Parameter& parameter) {
  const auto at = static_cast<int>(start_.size());
  std::ranges::copy(start_of(parameter), std::back_inserter(start_));
  offsets_.push_back(start_.size());
  has_start_ = has_start_ || parameter.start || !parameter.start_text.empty();
  if (parameter.permutation > 1) {
    orders_.push_back({at, parameter.permutation});
  } else if (parameter.choices.size() > 1) {
    choices_.push_back({at, static_cast<int>(parameter.choices.size())});
  } else if (parameter.is_number() && parameter.min < parameter.max) {
    const double margin = parameter.integer ? 0.5 : 0;
    numbers_.push_back(
        {at, {parameter.min - margin, parameter.max + margin, parameter.log}, parameter.integer});
  } else {
    return;
  }
  dimension_ += static_cast<int>(start_.size()) - at;
}

std::optional<std::int64_t> Space::count_points() const {
  double count = 1;
  for (const NumberAxis& axis : numbers_)
    count *= axis.is_integer ? axis.range.max - axis.range.min : INFINITY;
  for (const ChoiceAxis& axis : choices_) count *= axis.count;
  for (const OrderAxis& axis : orders_) {
    for (int items = 2; items <= axis.items; ++items) count *= items;
  }
  return count <= kMaxListed ? std::optional(static_cast<std::int64_t>(count)) : std::nullopt;
}

Point Space::point_at(std::int64_t index) const {
  const auto next_digit = [&](std::int64_t base) {
    const std::int64_t digit = index % base;
    index /= base;
    return static_cast<int>(digit);
  };
  Point point = start_;
  for (const NumberAxis& axis : numbers_)
    point[axis.at] = axis.range.min + 0.5 + next_digit(std::llround(axis.range.max - axis.range.min));
  for (const ChoiceAxis& axis : choices_) point[axis.at] = next_digit(axis.count);
  for (const OrderAxis& axis : orders_) {
    for (int item = 1; item < axis.items; ++item)
      std::swap(point[axis.at + item], point[axis.at + next_digit(item + 1)]);
  }
  return point;
}

Point Space::draw(Random& random) const {
  Point point = start_;
  for (const NumberAxis& axis : numbers_) point[axis.at] = axis.value_at(random.precise_unit());
  for (const ChoiceAxis& axis : choices_) point[axis.at] = random.below(axis.count);
  for (const OrderAxis& axis : orders_) random.permutation(&point[axis.at], axis.items);
  return point;
}

bool Space::contains(const Point& point) const {
  if (point.size() != start_.size()) return false;
  for (std::size_t index = 0; index < parameters_.size(); ++index) {
    if (!is_value_of(parameters_[index], values_of(point, index))) return false;
  }
  return true;
}

std::string Space::text_of(const Point& point, std::size_t parameter) const {
  const std::span<const double> values = values_of(point, parameter);
  const Parameter& own = parameters_[parameter];
  if (!own.choices.empty()) return own.choices[static_cast<std::size_t>(values[0])];
  return own.is_real() ? fmt::format("{}", values[0]) : fmt::format("{:.0f}", fmt::join(values, ","));
}

double Space::difference(const Point& one, const Point& other) const {
  double total = 0;
  // Two random numbers are a third of their range apart.
  for (const NumberAxis& axis : numbers_)
    total += 3 * std::abs(axis.fraction_of(one[axis.at]) - axis.fraction_of(other[axis.at]));
  for (const ChoiceAxis& axis : choices_) total += one[axis.at] != other[axis.at];
  for (const OrderAxis& axis : orders_) {
    for (int at = axis.at; at < axis.at + axis.items; ++at) total += one[at] != other[at];
  }
  return total / dimension_;
}

}  // namespace Atoll::custom
