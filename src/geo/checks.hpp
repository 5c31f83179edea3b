// The data checks of places, wherever they come from. Readers add those that need the text.
#pragma once

#include <span>
#include <string>

#include "geo/places.hpp"
#include "support/data_checks.hpp"

namespace Atoll::geo {

// Whether the points are fractions that fit on the globe in one order or the other, and are not just points
// of a unit square.
bool may_be_degrees(std::span<const Point> points);

// Whether they also lie as places on Earth do, and as points in a plane hardly would.
bool look_like_degrees(std::span<const Point> points);
bool look_like_a_plane(std::span<const Point> points);

// What a message calls places.
struct Noun {
  const char* one;
  const char* many;
};

// Throws InputError unless the arrays fit the size, and hold finite coordinates or no negative distance.
void check_form(const Places& places, const Noun& noun);

// These throw InputError. The places must be valid and complete, and the metric theirs. `section` is that of
// the config keys for reading them.
void check_points(const Places& places, const Metric& metric, const DataChecks& checks,
                  const std::string& section);
void check_matrix(const Places& places, const Metric& metric, const DataChecks& checks);

}  // namespace Atoll::geo
