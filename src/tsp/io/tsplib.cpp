// TSPLIB problems. Faults are InputErrors that name the file and line.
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
#include "tsp/io/reader.hpp"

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
auto look_up(const geo::TsplibDocument& document, const std::string& key, const Table& table) {
  std::vector<std::string_view> names;
  for (const auto& entry : table) {
    if (entry.name == document.keyword(key)) return entry;
    names.push_back(entry.name);
  }
  document.words(key).fail(fmt::format("{} {} is not supported; use one of {}", key,
                                       quote(document.text(key)), fmt::join(names, ", ")));
}

int read_dimension(const geo::TsplibDocument& document, int most) {
  geo::Tokeniser words = document.words("DIMENSION");
  const std::int64_t size = words.integer("DIMENSION");
  if (size < 1 || size > most)
    words.fail(fmt::format("DIMENSION is {}; the limits are 1 and {} cities", size, most));
  return static_cast<int>(size);
}

// Checked before anything is allocated, so that a false DIMENSION costs nothing.
geo::RecordSection section_of(const geo::TsplibDocument& document, const std::string& name,
                              std::size_t expected, int cities, int threads) {
  geo::RecordSection section(document.words(name), threads);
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
int first_node(const geo::TsplibDocument& document, std::string_view type, int threads) {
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
  if (std::abs(value) <= geo::kLargestCoordinate) return value;
  words.fail(
      fmt::format("{:g} is past the limit of {:g}; rescale the coordinates", value, geo::kLargestCoordinate));
}

// `city_of` is by record of the section, and a record has `width` words.
void refuse_repeated_city(const std::vector<int>& city_of, int first, geo::Tokeniser section,
                          std::size_t width) {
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

Nodes read_nodes(const geo::TsplibDocument& document, const std::string& name, int cities, int first,
                 bool has_heights, int threads) {
  const std::size_t width = has_heights ? 4 : 3;
  const geo::RecordSection section = section_of(document, name, cities * width, cities, threads);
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

void read_coordinates(const geo::TsplibDocument& document, std::string_view type, int first, int threads,
                      Instance& instance) {
  Nodes nodes =
      read_nodes(document, "NODE_COORD_SECTION", instance.size, first, type.ends_with("3D"), threads);
  reserve_huge_pages(instance.shown, nodes.points.size());
  instance.shown = nodes.points;
  instance.points = std::move(nodes.points);
  instance.heights = std::move(nodes.heights);
  if (type == "GEO") {
    for (Point& point : instance.shown) point = {decimal_degrees(point.x), decimal_degrees(point.y)};
    instance.wrap_round_sphere(kGeoRadius, kGeoPi, threads);
  }
  if (type == "GEOM") instance.wrap_round_sphere(kGeomRadius, std::numbers::pi, threads);
}

void read_matrix(const geo::TsplibDocument& document, int threads, Instance& instance) {
  const WeightFormat format = look_up(document, "EDGE_WEIGHT_FORMAT", kWeightFormats);
  const std::size_t n = instance.size;
  const std::size_t weights = (format.before + format.after) * (n * (n - 1) / 2) + format.diagonal * n;
  geo::Tokeniser words = section_of(document, "EDGE_WEIGHT_SECTION", weights, instance.size, threads).start();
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

}  // namespace

geo::ParseResult read_tsplib(std::string_view text, const std::filesystem::path& file,
                             const ReadOptions& options, std::vector<Edge>& fixed_edges) {
  if (options.format != TableFormat::kAuto || !options.columns.empty())
    throw InputError(file, "a TSPLIB file says what it holds; remove tsp.format and tsp.columns");
  if (options.norm)
    throw InputError(file, "a TSPLIB file names its own distance; change its EDGE_WEIGHT_TYPE");
  const geo::TsplibDocument document(text, file, options.threads);
  if (const std::string type = document.keyword("TYPE"); !type.empty() && type != "TSP" && type != "ATSP") {
    document.words("TYPE").fail(
        fmt::format("TYPE {} is not a problem that Atoll solves; give a TSP or ATSP file", quote(type)));
  }
  if (document.has("EDGE_DATA_SECTION")) {
    document.words("EDGE_DATA_SECTION")
        .fail("incomplete graphs are not read; give a matrix with 1e15 where there is no road");
  }
  const WeightType type = look_up(document, "EDGE_WEIGHT_TYPE", kWeightTypes);
  const int first = first_node(document, type.name, options.threads);
  geo::ParseResult result{{},
                          first == 0 ? "TSPLIB numbered from 0, which the results number from 1" : "TSPLIB"};
  Instance instance;
  instance.name = document.text("NAME");
  instance.norm = type.norm;
  instance.rounding = type.rounding;
  instance.size =
      read_dimension(document, type.norm == Norm::kMatrix ? geo::kMaxMatrixPlaces : geo::kMaxPlaces);
  if (type.norm != Norm::kMatrix) {
    read_coordinates(document, type.name, first, options.threads, instance);
  } else {
    read_matrix(document, options.threads, instance);
    if (document.has("DISPLAY_DATA_SECTION"))
      instance.shown =
          read_nodes(document, "DISPLAY_DATA_SECTION", instance.size, first, false, options.threads).points;
  }
  if (document.has("FIXED_EDGES_SECTION")) {
    for (geo::Tokeniser words = document.words("FIXED_EDGES_SECTION"); !words.list_ends();) {
      const int from = words.place(instance.size, first);
      fixed_edges.emplace_back(from, words.place(instance.size, first));
    }
  }
  if (options.exact) instance.rounded = false;
  instance.declared = geo::Declared::kAll;
  result.places = std::move(instance);
  return result;
}

}  // namespace Atoll::tsp
