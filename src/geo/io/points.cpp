#include "geo/io/points.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace Atoll::geo {
namespace {

constexpr int kWebMercatorCode = 3857;
constexpr double kWebMercatorRadius = 6378137;
constexpr double kDegreesPerRadian = 180 / std::numbers::pi;

bool has_heights(Surface surface, std::size_t axes) { return surface != Surface::kGlobe && axes > 2; }

}  // namespace

Surface surface_for(TableFormat format, Surface by_file) {
  if (format == TableFormat::kGlobe) return Surface::kGlobe;
  return format == TableFormat::kPlane ? Surface::kPlane : by_file;
}

// Systems in degrees have the codes from 4000 to 4999, but for some recent datums: NAD83(2011), JGD2011 and
// GDA2020.
Surface surface_of_system(int code) {
  if (code == kWebMercatorCode) return Surface::kWebMercator;
  return code / 1000 == 4 || code == 6318 || code == 6668 || code == 7844 ? Surface::kGlobe : Surface::kPlane;
}

std::optional<std::string> PointList::add_east_north(std::span<const double> coordinates) {
  if (surface == Surface::kGlobe) return add(std::array{coordinates[1], coordinates[0]});
  return add(surface == Surface::kWebMercator ? coordinates.first(2) : coordinates);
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

ParseResult result_from(PointList list, const std::string& source) {
  if (list.surface == Surface::kWebMercator) {
    for (Point& point : list.points) {
      point = {std::atan(std::sinh(point.y / kWebMercatorRadius)) * kDegreesPerRadian,
               std::remainder(point.x / kWebMercatorRadius * kDegreesPerRadian, 360)};
    }
    return {places_from_latlon(std::move(list.points), list.options.threads),
            "Web Mercator positions in " + source};
  }
  if (list.surface == Surface::kGlobe)
    return {places_from_latlon(std::move(list.points), list.options.threads),
            "latitude and longitude in " + source};
  Places places = places_from_points(std::move(list.points));
  places.heights = std::move(list.heights);
  if (list.surface == Surface::kPlane) places.declared = Declared::kPlane;
  return {std::move(places), "points in " + source};
}

}  // namespace Atoll::geo
