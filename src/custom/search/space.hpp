// The points among which a user's objective is minimised.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/evolution/interval.hpp"
#include "engine/evolution/parameter.hpp"
#include "kernels/common/random.hpp"

namespace Atoll::custom {

// The parameters' values in turn: a number, the index of a choice, or all the items of a permutation.
using Point = std::vector<double>;

// These three are the parameters that have more than one value. `at` is the place in a point.
struct NumberAxis {
  int at;
  Interval range;  // for an integer, half a step wider at both ends, so that all values have equal shares
  bool is_integer;

  double value_at(double fraction) const;
  double fraction_of(double value) const { return range.fraction_of(value); }
  // The fraction that one step of an integer covers here; 0 for a real.
  double step_at(double value) const;
};

struct ChoiceAxis {
  int at;
  int count;

  double other_than(double value, Random& random) const {
    return (static_cast<int>(value) + 1 + random.below(count - 1)) % count;
  }
};

struct OrderAxis {
  int at;
  int items;
};

class Space {
 public:
  // Throws OptionError for a parameter that cannot be searched.
  explicit Space(std::vector<Parameter> parameters);

  const std::vector<Parameter>& parameters() const { return parameters_; }
  const std::vector<NumberAxis>& numbers() const { return numbers_; }
  const std::vector<ChoiceAxis>& choices() const { return choices_; }
  const std::vector<OrderAxis>& orders() const { return orders_; }
  // The values of a point that can vary. At least 1.
  int dimension() const { return dimension_; }

  // Each parameter's start, or else the middle of its range, its first choice or the natural order.
  const Point& start() const { return start_; }
  bool has_start() const { return has_start_; }
  Point draw(Random& random) const;
  bool contains(const Point& point) const;

  // How many points there are, if they are few enough to be listed, and the one at an index below that.
  std::optional<std::int64_t> size() const { return size_; }
  Point point_at(std::int64_t index) const;

  std::span<const double> values_of(const Point& point, std::size_t parameter) const {
    return std::span(point).subspan(offsets_[parameter], offsets_[parameter + 1] - offsets_[parameter]);
  }
  // As a program gets it. Reals are exact, and a permutation is as in "2,0,1".
  std::string text_of(const Point& point, std::size_t parameter) const;

  // 0 for equal points, and about 1 for two random ones.
  double difference(const Point& one, const Point& other) const;

  static constexpr std::int64_t kMaxListed = 1 << 20;

 private:
  void add(const Parameter& parameter);
  std::optional<std::int64_t> count_points() const;

  std::vector<Parameter> parameters_;
  std::vector<std::size_t> offsets_{0};
  std::vector<NumberAxis> numbers_;
  std::vector<ChoiceAxis> choices_;
  std::vector<OrderAxis> orders_;
  int dimension_ = 0;
  Point start_;
  bool has_start_ = false;
  std::optional<std::int64_t> size_;
};

}  // namespace Atoll::custom
