#include "tsp/io/tsplib.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/errors.hpp"
#include "tsp/io/tsplib_document.hpp"

namespace Atoll::tsp {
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
Tokeniser section_of(const TsplibDocument& document, const std::string& name, std::size_t expected,
                     int cities) {
  const Tokeniser words = document.words(name);
  if (const std::size_t found = words.count(); found != expected) {
    words.fail(fmt::format("{} holds {} numbers where {} cities need {}; correct DIMENSION or the section",
                           name, found, cities, expected));
  }
  return words;
}

std::vector<Point> read_points(const TsplibDocument& document, const std::string& section, int cities,
                               std::vector<double>* heights = nullptr) {
  Tokeniser words = section_of(document, section, std::size_t(cities) * (heights != nullptr ? 4 : 3), cities);
  const auto coordinate = [&] {
    const double value = words.real("a coordinate");
    if (std::abs(value) > kLargestCoordinate)
      words.fail(
          fmt::format("{:g} is past the limit of {:g}; rescale the coordinates", value, kLargestCoordinate));
    return value;
  };
  std::vector<Point> points(cities);
  std::vector<bool> seen(cities);
  if (heights != nullptr) heights->resize(cities);
  for (int row = 0; row < cities; ++row) {
    const int city = words.city(cities);
    if (seen[city]) words.fail(fmt::format("city {} is listed twice; give each its own number", city + 1));
    seen[city] = true;
    points[city] = {coordinate(), coordinate()};
    if (heights != nullptr) (*heights)[city] = coordinate();
  }
  return points;
}

// GEO writes degrees.minutes, and truncates where the specification says that it rounds.
double decimal_degrees(double written) {
  return std::trunc(written) + 5 * (written - std::trunc(written)) / 3;
}

void read_coordinates(const TsplibDocument& document, std::string_view type, Instance& instance) {
  instance.points = instance.shown = read_points(document, "NODE_COORD_SECTION", instance.size,
                                                 type.ends_with("3D") ? &instance.heights : nullptr);
  if (type == "GEO") {
    for (Point& point : instance.shown) point = {decimal_degrees(point.x), decimal_degrees(point.y)};
    instance.wrap_round_sphere(kGeoRadius, kGeoPi);
  }
  if (type == "GEOM") instance.wrap_round_sphere(kGeomRadius, std::numbers::pi);
}

void read_matrix(const TsplibDocument& document, Instance& instance) {
  const WeightFormat format = look_up(document, "EDGE_WEIGHT_FORMAT", kWeightFormats);
  const std::size_t n = instance.size;
  Tokeniser words =
      section_of(document, "EDGE_WEIGHT_SECTION",
                 (format.before + format.after) * (n * (n - 1) / 2) + format.diagonal * n, instance.size);
  instance.matrix.assign(n * n, 0);
  for (std::size_t row = 0; row < n; ++row) {
    const std::size_t end = format.after ? n : row + format.diagonal;
    for (std::size_t column = format.before ? 0 : row + !format.diagonal; column < end; ++column) {
      const double weight = words.real("a weight");
      if (row == column) continue;  // files put anything there
      if (weight < 0)
        words.fail(fmt::format("the weight {} is negative; add a constant to all of them", weight));
      instance.matrix[row * n + column] = weight;
      if (format.before != format.after) instance.matrix[column * n + row] = weight;
      instance.rounded &= weight == std::trunc(weight);
    }
  }
  if (document.has("DISPLAY_DATA_SECTION"))
    instance.shown = read_points(document, "DISPLAY_DATA_SECTION", instance.size);
}

}  // namespace

Instance parse_tsplib(std::string_view text, const std::filesystem::path& file) {
  const TsplibDocument document(text, file);
  if (const std::string type = document.keyword("TYPE"); !type.empty() && type != "TSP" && type != "ATSP") {
    document.words("TYPE").fail(
        fmt::format("TYPE {} is not a problem that Atoll solves; give a TSP or ATSP file", quote(type)));
  }
  if (document.has("EDGE_DATA_SECTION")) {
    document.words("EDGE_DATA_SECTION")
        .fail("incomplete graphs are not read; give a matrix with 1e15 where there is no road");
  }
  const WeightType type = look_up(document, "EDGE_WEIGHT_TYPE", kWeightTypes);
  Instance instance;
  instance.name = document.text("NAME");
  instance.norm = type.norm;
  instance.rounding = type.rounding;
  instance.size = read_dimension(document, type.norm == Norm::kMatrix ? kMaxMatrixCities : kMaxCities);
  type.norm == Norm::kMatrix ? read_matrix(document, instance)
                             : read_coordinates(document, type.name, instance);
  if (document.has("FIXED_EDGES_SECTION")) {
    for (Tokeniser words = document.words("FIXED_EDGES_SECTION"); !words.list_ends();) {
      const int from = words.city(instance.size);
      instance.fixed_edges.emplace_back(from, words.city(instance.size));
    }
  }
  return instance;
}

}  // namespace Atoll::tsp
