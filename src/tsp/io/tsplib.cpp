#include "tsp/io/tsplib.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <queue>

#include "support/errors.hpp"
#include "tsp/io/tsplib_document.hpp"

namespace Atoll::tsp {
namespace {

// TSPLIB's own constants: GEO is in kilometres and GEOM in metres.
constexpr double kGeoRadius = 6378.388;
constexpr double kGeomRadius = 6378388;
constexpr double kGeoPi = 3.141592;

// Rounding is pointed out if it changes the legs that tours are made of, those to near cities, by this share.
constexpr double kMaxRoundingError = 0.06;
constexpr int kSampledCities = 16;
constexpr std::size_t kNearCities = 8;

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

// The number of the first node: 1 by the specification, but 0 for some programs.
int first_node(const TsplibDocument& document, std::string_view type) {
  const bool is_explicit = type == "EXPLICIT";
  Lines lines(document.text(is_explicit ? "DISPLAY_DATA_SECTION" : "NODE_COORD_SECTION"));
  while (std::optional<std::string_view> line = lines.next()) {
    const bool is_node_0 = parse_integer(take_word(*line)) == 0;
    take_word(*line);
    if (is_node_0 && !trim(*line).empty()) return 0;
  }
  return 1;
}

std::vector<Point> read_points(const TsplibDocument& document, const std::string& section, int cities,
                               int first, std::vector<double>* heights = nullptr) {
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
    const int city = words.city(cities, first);
    if (seen[city])
      words.fail(fmt::format("city {} is listed twice; give each its own number", city + first));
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

void read_coordinates(const TsplibDocument& document, std::string_view type, int first, Instance& instance) {
  instance.points = instance.shown = read_points(document, "NODE_COORD_SECTION", instance.size, first,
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
}

// The change that rounding makes to the legs from a sample of cities to their nearest neighbours, as a share.
double rounding_error(const Instance& instance) {
  const Metric metric = instance.metric();
  double length = 0;
  double error = 0;
  for (int city = 0; city < instance.size; city += divide_up(instance.size, kSampledCities)) {
    std::priority_queue<std::pair<double, int>> nearest;  // the farthest of them on top
    for (int other = 0; other < instance.size; ++other) {
      const double distance = metric.between(city, other);
      if (distance == 0 || (nearest.size() == kNearCities && distance >= nearest.top().first)) continue;
      nearest.emplace(distance, other);
      if (nearest.size() > kNearCities) nearest.pop();
    }
    for (; !nearest.empty(); nearest.pop()) {
      const auto [distance, other] = nearest.top();
      length += distance;
      error += std::abs(static_cast<double>(metric(city, other)) - distance);
    }
  }
  return length > 0 ? error / length : 0;
}

}  // namespace

ParseResult read_tsplib(std::string_view text, const std::filesystem::path& file,
                        const ReadOptions& options) {
  if (options.format != TableFormat::kAuto || !options.columns.empty())
    throw InputError(file, "a TSPLIB file says what it holds; remove tsp.format and tsp.columns");
  if (options.norm)
    throw InputError(file, "a TSPLIB file names its own distance; change its EDGE_WEIGHT_TYPE");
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
  const int first = first_node(document, type.name);
  ParseResult result{{}, first == 0 ? "TSPLIB numbered from 0, which the results number from 1" : "TSPLIB"};
  Instance& instance = result.instance;
  instance.name = document.text("NAME");
  instance.norm = type.norm;
  instance.rounding = type.rounding;
  instance.size = read_dimension(document, type.norm == Norm::kMatrix ? kMaxMatrixCities : kMaxCities);
  if (type.norm != Norm::kMatrix) {
    read_coordinates(document, type.name, first, instance);
  } else {
    read_matrix(document, instance);
    if (document.has("DISPLAY_DATA_SECTION"))
      instance.shown = read_points(document, "DISPLAY_DATA_SECTION", instance.size, first);
  }
  if (document.has("FIXED_EDGES_SECTION")) {
    for (Tokeniser words = document.words("FIXED_EDGES_SECTION"); !words.list_ends();) {
      const int from = words.city(instance.size, first);
      instance.fixed_edges.emplace_back(from, words.city(instance.size, first));
    }
  }
  if (options.exact) instance.rounded = false;
  const double error = instance.rounded && type.norm != Norm::kMatrix ? rounding_error(instance) : 0;
  if (error > kMaxRoundingError) {
    result.warnings.push_back(
        fmt::format("TSPLIB rounds every leg to an integer, which changes these short ones by {:.0f}%; "
                    "tsp.distance=exact "
                    "keeps them",
                    100 * error));
  }
  return result;
}

}  // namespace Atoll::tsp
