#include "geo/io/tsplib_places.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "cluster/blocks.hpp"
#include "geo/io/tsplib_records.hpp"
#include "io/pieces.hpp"
#include "support/errors.hpp"
#include "support/huge_pages.hpp"

namespace Atoll::geo {
namespace {

// TSPLIB's own constants: GEO is in kilometres and GEOM in metres.
constexpr double kGeoRadius = 6378.388;
constexpr double kGeomRadius = 6378388;
constexpr double kGeoPi = 3.141592;

struct WeightType {
  std::string_view name;
  Norm norm;
  Rounding rounding;
};

constexpr std::array<WeightType, 12> kWeightTypes{{
    {"EUC_2D", Norm::kEuclidean, Rounding::kNearest},
    {"EUC_3D", Norm::kEuclidean, Rounding::kNearest},
    {"CEIL_2D", Norm::kEuclidean, Rounding::kUp},
    {"CEIL_3D", Norm::kEuclidean, Rounding::kUp},
    {"ATT", Norm::kPseudoEuclidean, Rounding::kUp},
    {"MAN_2D", Norm::kManhattan, Rounding::kNearest},
    {"MAN_3D", Norm::kManhattan, Rounding::kNearest},
    {"MAX_2D", Norm::kMaximum, Rounding::kNearest},
    {"MAX_3D", Norm::kMaximum, Rounding::kNearest},
    {"GEO", Norm::kSphere, Rounding::kDownPlusOne},
    {"GEOM", Norm::kSphere, Rounding::kDownPlusOne},
    {"EXPLICIT", Norm::kMatrix, Rounding::kNearest},
}};

// The part of each row that a format lists. A triangle by column is the opposite one by row.
struct WeightFormat {
  std::string_view name;
  bool before;
  bool diagonal;
  bool after;
};

constexpr std::array<WeightFormat, 9> kWeightFormats{{
    {"FULL_MATRIX", true, true, true},
    {"UPPER_ROW", false, false, true},
    {"LOWER_ROW", true, false, false},
    {"UPPER_DIAG_ROW", false, true, true},
    {"LOWER_DIAG_ROW", true, true, false},
    {"UPPER_COL", true, false, false},
    {"LOWER_COL", false, false, true},
    {"UPPER_DIAG_COL", true, true, false},
    {"LOWER_DIAG_COL", false, true, true},
}};

template <class Table>
auto look_up(const TsplibDocument& document, const std::string& key, const Table& table) {
  std::vector<std::string_view> names;
  for (const auto& entry : table) {
    if (entry.name == document.keyword(key)) return entry;
    names.push_back(entry.name);
  }
  document.words(key).fail(fmt::format("{} {} is not supported; use one of {}", key,
                                       quote(document.text(key)), fmt::join(names, ", ")));
}

int read_dimension(const TsplibDocument& document, int most) {
  Tokeniser words = document.words("DIMENSION");
  const std::int64_t size = words.integer("DIMENSION");
  if (size < 1 || size > most)
    words.fail(fmt::format("DIMENSION is {}; the limits are 1 and {} cities", size, most));
  return static_cast<int>(size);
}

// Checked before anything is allocated, so that a false DIMENSION costs nothing.
geo::RecordSection section_of(const TsplibDocument& document, const std::string& name, std::size_t expected,
                              int cities, int threads) {
  RecordSection section(document.words(name), threads);
  if (section.words() != expected) {
    document.words(name).fail(
        fmt::format("{} holds {} numbers where {} cities need {}; correct DIMENSION or the section", name,
                    section.words(), cities, expected));
  }
  return section;
}

bool lists_node_0(std::string_view text) {
  Lines lines(text);
  while (std::optional<std::string_view> line = lines.next()) {
    if (parse_integer(take_word(*line)) != 0) continue;
    take_word(*line);
    if (!trim(*line).empty()) return true;
  }
  return false;
}

// The number of the first node: 1 by the specification, but 0 for some programs.
int first_node(const TsplibDocument& document, std::string_view type, int threads) {
  const std::vector<std::string_view> pieces =
      split_at_lines(document.text(type == "EXPLICIT" ? "DISPLAY_DATA_SECTION" : "NODE_COORD_SECTION"));
  std::atomic<int> first = 1;
  parallel_for(threads, std::ssize(pieces), [&](std::int64_t piece, int /*thread*/) {
    if (lists_node_0(pieces[piece])) first = 0;
  });
  return first;
}

double read_coordinate(geo::Tokeniser& words) {
  const double value = words.real("a coordinate");
  if (std::abs(value) <= kLargestCoordinate) return value;
  words.fail(
      fmt::format("{:g} is past the limit of {:g}; rescale the coordinates", value, kLargestCoordinate));
}

// `city_of` is by record of the section, and a record has `width` words.
void refuse_repeated_city(const std::vector<int>& city_of, int first, Tokeniser section, std::size_t width) {
  std::vector<bool> seen(city_of.size());
  for (std::size_t record = 0; record < city_of.size(); ++record) {
    const int city = city_of[record];
    if (seen[city]) {
      for (std::size_t word = 0; word <= record * width; ++word) section.word("a number");
      section.fail(fmt::format("city {} is listed twice; give each its own number", city + first));
    }
    seen[city] = true;
  }
}

template <class T>
std::vector<T> by_city(const std::vector<T>& by_record, const std::vector<int>& city_of) {
  std::vector<T> items(by_record.size());
  for (std::size_t record = 0; record < items.size(); ++record) items[city_of[record]] = by_record[record];
  return items;
}

struct Nodes {
  std::vector<Point> points;
  std::vector<double> heights;
};

Nodes read_nodes(const TsplibDocument& document, const std::string& name, int cities, int first,
                 bool has_heights, int threads) {
  const std::size_t width = has_heights ? 4 : 3;
  const RecordSection section = section_of(document, name, cities * width, cities, threads);
  std::vector<int> city_of = vector_in_huge_pages<int>(cities);
  Nodes nodes{vector_in_huge_pages<Point>(cities), vector_in_huge_pages<double>(has_heights ? cities : 0)};
  section.for_each_range(width, [&](geo::Tokeniser& words, Range records) {
    for (int record = records.begin; record < records.end; ++record) {
      city_of[record] = words.place(cities, first);
      nodes.points[record] = {read_coordinate(words), read_coordinate(words)};
      if (has_heights) nodes.heights[record] = read_coordinate(words);
    }
  });
  if (std::ranges::adjacent_find(city_of, std::greater_equal()) == city_of.end()) return nodes;
  refuse_repeated_city(city_of, first, section.start(), width);
  return {by_city(nodes.points, city_of), by_city(nodes.heights, city_of)};
}

// GEO writes degrees.minutes, and truncates where the specification says that it rounds.
double decimal_degrees(double written) {
  return std::trunc(written) + 5 * (written - std::trunc(written)) / 3;
}

void read_coordinates(const TsplibDocument& document, std::string_view type, int first, int threads,
                      Places& places) {
  Nodes nodes = read_nodes(document, "NODE_COORD_SECTION", places.size, first, type.ends_with("3D"), threads);
  reserve_huge_pages(places.shown, nodes.points.size());
  places.shown = nodes.points;
  places.points = std::move(nodes.points);
  places.heights = std::move(nodes.heights);
  if (type == "GEO") {
    for (Point& point : places.shown) point = {decimal_degrees(point.x), decimal_degrees(point.y)};
    places.wrap_round_sphere(kGeoRadius, kGeoPi, threads);
  }
  if (type == "GEOM") places.wrap_round_sphere(kGeomRadius, std::numbers::pi, threads);
}

void read_matrix(const TsplibDocument& document, int threads, Places& places) {
  const WeightFormat format = look_up(document, "EDGE_WEIGHT_FORMAT", kWeightFormats);
  const std::size_t n = places.size;
  const std::size_t weights = (format.before + format.after) * (n * (n - 1) / 2) + format.diagonal * n;
  Tokeniser words = section_of(document, "EDGE_WEIGHT_SECTION", weights, places.size, threads).start();
  places.matrix.assign(n * n, 0);
  for (std::size_t row = 0; row < n; ++row) {
    const std::size_t end = format.after ? n : row + format.diagonal;
    for (std::size_t column = format.before ? 0 : row + !format.diagonal; column < end; ++column) {
      const double weight = words.real("a weight");
      if (row == column) continue;  // files put anything there
      if (weight < 0)
        words.fail(fmt::format("the weight {} is negative; add a constant to all of them", weight));
      places.matrix[row * n + column] = weight;
      if (format.before != format.after) places.matrix[column * n + row] = weight;
      places.rounded &= weight == std::trunc(weight);
    }
  }
}

}  // namespace

TsplibPlaces read_tsplib_places(const TsplibDocument& document, int threads) {
  if (document.has("EDGE_DATA_SECTION")) {
    document.words("EDGE_DATA_SECTION")
        .fail("incomplete graphs are not read; give a matrix with 1e15 where there is no road");
  }
  const WeightType type = look_up(document, "EDGE_WEIGHT_TYPE", kWeightTypes);
  const int first = first_node(document, type.name, threads);
  Places places;
  places.name = document.text("NAME");
  places.norm = type.norm;
  places.rounding = type.rounding;
  places.declared = Declared::kAll;
  places.size = read_dimension(document, type.norm == Norm::kMatrix ? kMaxMatrixPlaces : kMaxPlaces);
  if (type.norm != Norm::kMatrix) {
    read_coordinates(document, type.name, first, threads, places);
  } else {
    read_matrix(document, threads, places);
    if (document.has("DISPLAY_DATA_SECTION"))
      places.shown = read_nodes(document, "DISPLAY_DATA_SECTION", places.size, first, false, threads).points;
  }
  return {std::move(places), first};
}

}  // namespace Atoll::geo
