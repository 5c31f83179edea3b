// The checks of a tour's data. The readers make some of them earlier, when they can still name the line.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "api/checks.hpp"
#include "api/tsp_session.hpp"
#include "engine/permutation.hpp"

namespace Atoll {
namespace {

template <class T>
void check_count(const char* what, const std::vector<T>& items, std::size_t expected, bool may_be_empty) {
  if (items.size() == expected || (may_be_empty && items.empty())) return;
  throw InputError(
      fmt::format("the instance has {} {}, and its size calls for {}", items.size(), what, expected));
}

[[noreturn]] void refuse_coordinate(double value, int city) {
  throw InputError(fmt::format("city {} has the coordinate {}; give finite numbers up to {:g}", city, value,
                               tsp::kLargestCoordinate));
}

void check_coordinate(double value, int city) {
  if (!(std::abs(value) <= tsp::kLargestCoordinate)) refuse_coordinate(value, city);
}

void check_points(const tsp::Instance& instance) {
  check_count("points", instance.points, instance.size, false);
  check_count("heights", instance.heights, instance.size, instance.norm != tsp::Norm::kSphere);
  check_count("matrix entries", instance.matrix, 0, true);
  for (int city = 0; city < instance.size; ++city) {
    check_coordinate(instance.points[city].x, city);
    check_coordinate(instance.points[city].y, city);
    if (!instance.heights.empty()) check_coordinate(instance.heights[city], city);
  }
  if (!(instance.radius > 0 && instance.radius <= tsp::kLargestCoordinate)) {
    throw InputError(fmt::format("the radius is {}; give a positive, finite number", instance.radius));
  }
}

void check_matrix(const tsp::Instance& instance) {
  const std::size_t cities = instance.size;
  check_count("matrix entries", instance.matrix, cities * cities, false);
  const auto bad = std::ranges::find_if(instance.matrix, [](double distance) { return !(distance >= 0); });
  if (bad == instance.matrix.end()) return;
  const std::size_t index = bad - instance.matrix.begin();
  throw InputError(fmt::format(
      "the distance from city {} to city {} is {}; give a number from 0, or infinity where there is no road",
      index / cities, index % cities, *bad));
}

bool is_city(int city, const tsp::Instance& instance) { return 0 <= city && city < instance.size; }

void check_instance(const tsp::Instance& instance) {
  const bool is_matrix = instance.norm == tsp::Norm::kMatrix;
  const int max_cities = is_matrix ? tsp::kMaxMatrixCities : tsp::kMaxCities;
  if (instance.size < 1 || instance.size > max_cities) {
    throw InputError(fmt::format("there are {} cities; the limits are 1 and {}", instance.size, max_cities));
  }
  is_matrix ? check_matrix(instance) : check_points(instance);
  for (const auto& [from, to] : instance.fixed_edges) {
    if (is_city(from, instance) && is_city(to, instance)) continue;
    throw InputError(fmt::format("a fixed edge joins cities {} and {}; give numbers from 0 to {}", from, to,
                                 instance.size - 1));
  }
}

int checked_city(const char* option, const std::optional<int>& city, const tsp::Instance& instance) {
  if (!city || is_city(*city, instance)) return city.value_or(tsp::kNoCity);
  throw OptionError(option,
                    fmt::format("there is no city {}; give a number from 0 to {}", *city, instance.size - 1));
}

}  // namespace

tsp::Route make_route(const tsp::Instance& instance, const Options& options) {
  check_tsp_options(options);
  check_instance(instance);
  const int start = checked_city("tsp.start", options.tsp.start, instance);
  const int end = checked_city("tsp.end", options.tsp.end, instance);
  if (end != tsp::kNoCity && end == start && instance.size > 1) {
    throw OptionError("tsp.end", "this is also the start; for a round trip, set tsp.route=closed");
  }
  return tsp::Route(instance, options.tsp.route == RouteKind::kOpen, start, end);
}

void check_warm_start(const tsp::Route& route, const tsp::Tour& tour) {
  if (tour.empty()) return;
  const int cities = route.instance().size;
  if (std::ssize(tour) != cities || !is_permutation(tour.data(), cities)) {
    throw OptionError("tsp.initial", fmt::format("it must list each city from 0 to {} once", cities - 1));
  }
  if (const auto violation = route.violation_in(tour)) {
    throw OptionError("tsp.initial", *violation + "; start from a tour that has it");
  }
}

}  // namespace Atoll
