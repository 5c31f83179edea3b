// The points of a GeoJSON document (RFC 7946), with their properties as names and extra columns.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <array>
#include <map>

#include "geo/io/formats.hpp"
#include "geo/io/points.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

// Every property takes a cell for every place, so points that each have their own would take quadratic
// memory.
constexpr std::size_t kMaxProperties = 256;

// The properties of all points, by name.
class Properties {
 public:
  void add(const Json& feature, std::size_t place) {
    if (!feature.contains("properties") || !feature.at("properties").is_object()) return;
    for (const auto& property : feature.at("properties").items()) {
      const Json& value = property.value();
      if (columns_.size() == kMaxProperties && !index_.contains(property.key())) continue;
      const auto [entry, is_new] = index_.try_emplace(property.key(), columns_.size());
      if (is_new) columns_.push_back({property.key(), {}});
      std::vector<std::string>& cells = columns_[entry->second].cells;
      cells.resize(place + 1);
      if (!value.is_null()) cells[place] = value.is_string() ? value.get<std::string>() : json_text(value);
    }
  }

  void move_to(ParseResult& result) {
    Row headings;
    for (ExtraColumn& column : columns_) {
      column.cells.resize(result.places.size);
      headings.cells.emplace_back(column.heading);
    }
    Columns names = columns_named(headings, {"NAME", "TITLE"});
    if (names.empty()) names = columns_named(headings, kPlaceHeadings);
    if (!names.empty()) {
      result.places.names = std::move(columns_[names.front()].cells);
      columns_.erase(columns_.begin() + static_cast<std::ptrdiff_t>(names.front()));
    }
    result.extra_columns = std::move(columns_);
  }

 private:
  std::vector<ExtraColumn> columns_;
  std::map<std::string, std::size_t> index_;
};

// GeoJSON before RFC 7946 may name a system, as in "urn:ogc:def:crs:EPSG::27700". GIS programs still write
// it.
Surface declared_surface(const Json& json) {
  const Json::json_pointer name("/crs/properties/name");
  if (!json.contains(name)) return Surface::kGlobe;
  const std::string system = to_upper(json.at(name).get<std::string>());
  const std::optional<std::int64_t> code = parse_integer(split(system, ':').back());
  return code && system.find("EPSG") != std::string::npos ? surface_of_system(static_cast<int>(*code))
                                                          : Surface::kGlobe;
}

}  // namespace

bool is_geojson(const Json& json) {
  return json.contains("type") &&
         (json.contains("features") || json.contains("geometry") || json.at("type") == "Point" ||
          json.at("type") == "MultiPoint" || json.at("type") == "LineString");
}

ParseResult read_geojson(const Json& json, const std::filesystem::path& file, const ReadOptions& options) {
  if (!options.columns.empty() || options.format == TableFormat::kMatrix ||
      options.format == TableFormat::kPairs)
    throw InputError(file, fmt::format("GeoJSON holds points, and says where; remove {} or {}",
                                       options.key("columns"), options.key("format")));
  PointList list{options, surface_for(options.format,
                                      options.checks.enabled ? declared_surface(json) : Surface::kGlobe)};
  Properties properties;
  std::size_t features = 0;
  std::size_t skipped = 0;
  std::optional<std::size_t> first_area;
  const auto add_point = [&](const Json& feature, const Json& position) {
    const auto x = position.at(0).get<double>();
    const auto y = position.at(1).get<double>();
    properties.add(feature, list.points.size());
    if (const auto fault = list.add_east_north(std::array{x, y}))
      throw InputError(file, fmt::format("feature {}: {}", features, *fault));
  };
  const auto add_feature = [&](const Json& feature) {
    ++features;
    const Json& geometry = feature.contains("geometry") ? feature.at("geometry") : feature;
    if (geometry.is_null())
      throw InputError(file,
                       fmt::format("feature {} has no geometry; give it a point, or remove it", features));
    if (geometry.at("type") == "Point") {
      add_point(feature, geometry.at("coordinates"));
    } else if (geometry.at("type") == "MultiPoint") {
      for (const Json& position : geometry.at("coordinates")) add_point(feature, position);
    } else {
      ++skipped;
      // A line is a road or a route, but an area may be a building to visit.
      if (!first_area && geometry.at("type") != "LineString" && geometry.at("type") != "MultiLineString")
        first_area = features;
    }
  };
  if (json.contains("features")) {
    for (const Json& feature : json.at("features")) add_feature(feature);
  } else {
    add_feature(json);
  }
  if (list.points.empty())
    throw InputError(file, "this GeoJSON has no points; give a Point feature for each stop");

  if (first_area) {
    options.checks.refuse(
        "areas", file,
        fmt::format("feature {} is no point, and would be left out; give a point for it if it is a stop",
                    *first_area));
  }
  ParseResult result = result_from(
      std::move(list),
      skipped == 0
          ? "GeoJSON"
          : fmt::format("GeoJSON, without the {} of its {} features that are not points", skipped, features));
  properties.move_to(result);
  return result;
}

}  // namespace Atoll::geo
