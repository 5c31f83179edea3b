#include "geo/io/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace Atoll::geo {
namespace {

constexpr double kMaxSignedLongitude = 180;
constexpr double kOpenSeaDegrees = 4;  // no land is nearer than this to latitude 0, longitude 0
// The points' extent as a share of their distance from the origin. A handful may crowd a little by chance.
constexpr double kCrowded = 0.5;
constexpr double kCrowdedHandful = 0.1;
constexpr std::size_t kHandful = 4;

bool has_heights(Surface surface, std::size_t axes) { return surface != Surface::kGlobe && axes > 2; }

bool is_origin(Point point) { return point.x == 0 && point.y == 0; }
double reach_of(Point point) { return std::max(std::abs(point.x), std::abs(point.y)); }

// Places in degrees crowd into a region far from the origin, whereas a plane's points mostly start near it.
bool crowd_far_from_origin(std::vector<Point> points) {
  std::erase_if(points, is_origin);  // failed geocodes
  if (points.size() <= 2) return false;
  const auto [left, right] = std::ranges::minmax(points, {}, &Point::x);
  const auto [bottom, top] = std::ranges::minmax(points, {}, &Point::y);
  const double extent = std::max(right.x - left.x, top.y - bottom.y);
  const double reach = reach_of(std::ranges::max(points, {}, reach_of));
  return extent < (points.size() <= kHandful ? kCrowdedHandful : kCrowded) * reach;
}

// Geocoders write 0, 0 for an address that they did not find.
std::optional<std::size_t> failed_geocode(const std::vector<Point>& places) {
  const auto origin = std::ranges::find_if(places, is_origin);
  const auto is_near = [](Point place) { return !is_origin(place) && reach_of(place) < kOpenSeaDegrees; };
  if (origin == places.end() || std::ranges::any_of(places, is_near)) return std::nullopt;
  return origin - places.begin();
}

}  // namespace

Surface surface_for(TableFormat format, Surface by_file) {
  if (format == TableFormat::kGlobe) return Surface::kGlobe;
  return format == TableFormat::kPlane ? Surface::kPlane : by_file;
}

std::optional<std::string> PointList::add(std::span<const double> coordinates) {
  if (!points.empty() && has_heights(surface, coordinates.size()) == heights.empty())
    return "only some points have a z; give all of them one";
  if (auto fault = resize(points.size() + 1, coordinates.size())) return fault;
  return set(points.size() - 1, coordinates);
}

std::optional<std::string> PointList::resize(std::size_t count, std::size_t axes) {
  if (count > kMaxPlaces) return fmt::format("this is past the limit of {} places; use fewer", kMaxPlaces);
  points.resize(count);
  if (has_heights(surface, axes)) heights.resize(count);
  return std::nullopt;
}

std::optional<std::string> PointList::set(std::size_t index, std::span<const double> coordinates) {
  const bool on_globe = surface == Surface::kGlobe;
  for (std::size_t axis = 0; axis < (on_globe ? 2 : coordinates.size()); ++axis) {
    const double limit = !on_globe ? kLargestCoordinate : axis == 0 ? kMaxLatitude : kMaxLongitude;
    if (std::abs(coordinates[axis]) <= limit) continue;
    if (!on_globe)
      return fmt::format("{} is not within {:g} of 0; check the coordinate", coordinates[axis], limit);
    return fmt::format(
        "{} is beyond the limit of {:g} for a {}; check it and the order of the two, or set {}=xy if "
        "these are not degrees",
        coordinates[axis], limit, axis == 0 ? "latitude" : "longitude", options.key("format"));
  }
  points[index] = {coordinates[0], coordinates[1]};
  if (!heights.empty()) heights[index] = coordinates[2];
  return std::nullopt;
}

bool may_be_degrees(const std::vector<Point>& points) {
  Point reach;
  bool fractional = false;
  for (const auto [x, y] : points) {
    reach = {std::max(reach.x, std::abs(x)), std::max(reach.y, std::abs(y))};
    fractional |= x != std::trunc(x) && y != std::trunc(y);
  }
  const auto [smaller, larger] = std::minmax(reach.x, reach.y);
  return fractional && smaller <= kMaxLatitude && larger <= kMaxSignedLongitude && larger > 1;
}

ParseResult result_from(PointList list, const std::string& source) {
  std::vector<std::string> warnings;
  if (list.surface == Surface::kGlobe) {
    if (const std::optional<std::size_t> place = failed_geocode(list.points)) {
      warnings.push_back(
          fmt::format("place {} lies at 0, 0, far from every other, which is how a failed geocode looks; "
                      "correct or remove it",
                      *place + 1));
    }
    return {places_from_latlon(std::move(list.points), list.options.threads),
            "latitude and longitude in " + source, warnings};
  }
  const bool in_doubt = (list.surface == Surface::kPlaneByDefault && list.heights.empty()) ||
                        (list.surface == Surface::kPlaneByName && crowd_far_from_origin(list.points));
  if (in_doubt && may_be_degrees(list.points)) {
    warnings.emplace_back(
        fmt::format("these could be latitudes and longitudes, and are read as x and y; settle it with "
                    "{0}=latlon or {0}=xy",
                    list.options.key("format")));
  }
  Places places = places_from_points(std::move(list.points));
  places.heights = std::move(list.heights);
  return {std::move(places), "points in " + source, warnings};
}

}  // namespace Atoll::geo
