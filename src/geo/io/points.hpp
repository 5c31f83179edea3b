// What the readers of points share: what they lie on, and the limits on coordinates.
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
  kWebMercator,    // a map of the globe in metres, which is far from true to scale
  kPlane,          // as the user or the file has said
  kPlaneByName,    // the columns are called x and y, as maps also call longitude and latitude
  kPlaneByDefault  // nothing says otherwise
};

// The user's choice by the `format` key, or else the file's own.
Surface surface_for(TableFormat format, Surface by_file);

// That of a coordinate reference system, by its EPSG code.
Surface surface_of_system(int code);

// Words that head the names of places, if none is headed "name".
inline const Keywords kPlaceHeadings{"LABEL", "STOP", "PLACE", "CITY", "TOWN", "LOCATION", "ADDRESS"};

struct PointList {
  const ReadOptions& options;
  Surface surface = Surface::kPlane;
  std::vector<Point> points = {};
  std::vector<double> heights = {};

  // Adds two or three coordinates. Returns a message if they are out of range.
  [[nodiscard]] std::optional<std::string> add(std::span<const double> coordinates);

  // The same for those of a map, which has the longitude first.
  [[nodiscard]] std::optional<std::string> add_east_north(std::span<const double> coordinates);

  // For threads that know the points' number: makes room for that many with so many coordinates each, and
  // sets one. Both return a message as add() does.
  [[nodiscard]] std::optional<std::string> resize(std::size_t count, std::size_t axes);
  [[nodiscard]] std::optional<std::string> set(std::size_t index, std::span<const double> coordinates);
};

// `source` says where the file has them, as in "columns 2, 3".
ParseResult result_from(PointList list, const std::string& source);

}  // namespace Atoll::geo
