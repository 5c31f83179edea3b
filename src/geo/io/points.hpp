// What the readers of points share: the limits on coordinates, and the warnings about where the points lie.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geo/io/reader.hpp"
#include "io/headings.hpp"

namespace Atoll::geo {

// What the points lie on, and on whose word.
enum class Surface {
  kGlobe,          // x is the latitude and y the longitude
  kPlane,          // as the user has said
  kPlaneByName,    // the columns are called x and y, as maps also call longitude and latitude
  kPlaneByDefault  // nothing says otherwise
};

// The user's choice by the `format` key, or else the file's own.
Surface surface_for(TableFormat format, Surface by_file);

// Words that head the names of places, if none is headed "name".
inline const Keywords kPlaceHeadings{"LABEL", "STOP", "PLACE", "CITY", "TOWN", "LOCATION", "ADDRESS"};

struct PointList {
  const ReadOptions& options;
  Surface surface = Surface::kPlane;
  std::vector<Point> points = {};
  std::vector<double> heights = {};

  // Adds two or three coordinates. Returns a message if they are out of range.
  [[nodiscard]] std::optional<std::string> add(std::span<const double> coordinates);

  // For threads that know the points' number: makes room for that many with so many coordinates each, and
  // sets one. Both return a message as add() does.
  [[nodiscard]] std::optional<std::string> resize(std::size_t count, std::size_t axes);
  [[nodiscard]] std::optional<std::string> set(std::size_t index, std::span<const double> coordinates);
};

// Whether the points are fractions that fit on the globe in one order or the other, and are not just points
// of a unit square.
bool may_be_degrees(const std::vector<Point>& points);

// `source` says where the file has them, as in "columns 2, 3".
ParseResult result_from(PointList list, const std::string& source);

}  // namespace Atoll::geo
