#include "vrp/io/travel_matrix.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "geo/checks.hpp"
#include "geo/completion.hpp"
#include "geo/io/formats.hpp"
#include "geo/io/json_grids.hpp"
#include "geo/io/tsplib_places.hpp"
#include "io/headings.hpp"
#include "io/npy.hpp"
#include "io/numbers.hpp"
#include "io/spelling.hpp"
#include "support/errors.hpp"
#include "vrp/io/clock.hpp"

namespace Atoll::vrp {
namespace {

// In a straight line, in kilometres an hour: from a walk in a town to a motorway.
constexpr double kMinSpeed = 3.7;
constexpr double kMaxSpeed = 150;
// Of roads, over straight lines.
constexpr double kMinDetour = 0.9;
constexpr double kMaxDetour = 5;

// The names of a routing service's grids of times and of distances.
std::pair<std::string, std::string> service_grids(std::string_view text) {
  std::pair<std::string, std::string> names;
  // The reader of places reports any fault.
  read_json(text, [&](const Json& json) {
    for (const geo::JsonGrid& grid : geo::find_grids(json)) {
      if (names.first.empty() && mentions(grid.name(), {"DURATION", "TIME", "TIMES"}))
        names.first = grid.name();
      if (names.second.empty() && mentions(grid.name(), {"DISTANCE"})) names.second = grid.name();
    }
  });
  return names;
}

// The headings of a list of pairs, or the corner of a matrix.
std::string caption_of(std::string_view text, const std::filesystem::path& file) {
  if (trim(text).empty() || geo::looks_like_tsplib(text)) return "";
  const Table table(text, file, [](const Row& row) { return int{geo::names_ends(row)}; });
  const Row& header = table.header();
  if (geo::names_ends(header)) return fmt::format("{}", fmt::join(header.cells, " "));
  return !table.body().empty() && header.width() == table.body().front().width() &&
                 !is_number(table.body().front()[0])
             ? std::string(header[0])
             : "";
}

std::optional<MatrixUnit> unit_in(std::string_view caption) {
  if (const std::optional<double> time = time_unit_of(caption))
    return time == kHour ? MatrixUnit::kHours : time == kMinute ? MatrixUnit::kMinutes : MatrixUnit::kSeconds;
  if (mentions(caption, {"KM", "KILOMETRES", "KILOMETERS"})) return MatrixUnit::kKilometres;
  if (mentions(caption, {"MILES", "MI"})) return MatrixUnit::kMiles;
  return mentions(caption, {"M", "METRES", "METERS"}) ? std::optional(MatrixUnit::kMetres) : std::nullopt;
}

geo::Places parse_matrix(const std::string& bytes, const std::filesystem::path& file,
                         const geo::ReadOptions& options) {
  const auto read_tsplib = [&](std::string_view text) -> std::optional<geo::ParseResult> {
    if (!geo::looks_like_tsplib(text)) return std::nullopt;
    return geo::ParseResult{geo::read_tsplib_places({text, file, options.threads}, options.threads).places,
                            "TSPLIB"};
  };
  geo::ParseResult read = geo::parse_places(bytes, file, options, read_tsplib);
  if (read.places.norm != geo::Norm::kMatrix)
    throw InputError(
        file,
        fmt::format("this is read as {}; give a matrix, with a row and a column for each stop", read.as));
  return std::move(read.places);
}

// The matrix's place for each row: by name if it has the names of all, and otherwise in order.
std::vector<int> places_of_rows(const geo::Places& matrix, const MatrixRows& rows) {
  std::map<std::string, int> by_name;
  for (int place = 0; place < std::ssize(matrix.names); ++place)
    by_name.emplace(folded(matrix.names[place]), place);
  Row labels;
  labels.cells.assign(matrix.names.begin(), matrix.names.end());
  const bool is_in_order = std::ranges::count(rows.names, matrix.names) > 0;
  std::optional<std::string> fault;
  for (const std::vector<std::string>& names : rows.names) {
    std::vector<int> places;
    std::string lack = "it has a name twice";
    for (const std::string& name : names) {
      const auto found = by_name.find(folded(name));
      found == by_name.end() ? void(lack = "it lacks " + quote(name)) : places.push_back(found->second);
    }
    if (!is_in_order && places.size() == names.size() && by_name.size() == matrix.names.size()) return places;
    if (2 * places.size() > names.size()) fault = lack;
  }
  // Labels that only count the places are no names.
  if (fault && !is_in_order && !counts_up(labels, 0, 0) && !counts_up(labels, 0, 1))
    throw InputError(fmt::format("it names its places as the table does, but {}", *fault));
  if (matrix.size != rows.count) {
    throw InputError(fmt::format(
        "it has {} places, and the table {} rows; give it one for each row in order, the depot's too",
        matrix.size, rows.count));
  }
  std::vector<int> places(rows.count);
  std::iota(places.begin(), places.end(), 0);
  return places;
}

geo::Places for_rows(geo::Places matrix, const std::vector<int>& places, const DataChecks& checks) {
  geo::check_form(matrix, {"place", "places"});
  geo::complete(matrix, geo::zeros_of(matrix, checks));
  geo::check_matrix(matrix, matrix.metric(), checks);
  std::vector<double> legs;
  legs.reserve(places.size() * places.size());
  for (const std::size_t from : places) {
    for (const std::size_t to : places)
      legs.push_back(from == to ? 0 : matrix.matrix[from * matrix.size + to]);
  }
  return geo::places_from_matrix(static_cast<int>(places.size()), std::move(legs));
}

// The median over some legs, of those where both measures have a length.
std::optional<double> usual_ratio(const geo::Places& above, const geo::Places& below) {
  constexpr int kSample = 60;
  const geo::Metric top = above.metric();
  const geo::Metric bottom = below.metric();
  std::vector<double> ratios;
  const int step = divide_up(above.size, kSample);
  for (int from = 0; from < above.size; from += step) {
    for (int to = 0; to < above.size; to += step) {
      const auto [least, most] = std::minmax({top.between(from, to), bottom.between(from, to)});
      if (least > 0 && most < geo::kNoRoad)
        ratios.push_back(top.between(from, to) / bottom.between(from, to));
    }
  }
  if (ratios.empty()) return std::nullopt;
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

// Times are taken for seconds, and with a speed the numbers for distances, if the coordinates bear that out.
MatrixUnit infer_unit(const geo::Places& legs, const MatrixRows& rows, bool has_speed,
                      const DataChecks& checks) {
  const double per_km = rows.on_globe != nullptr ? usual_ratio(legs, *rows.on_globe).value_or(0) : 0;
  const auto is_detour = [](double ratio) { return kMinDetour <= ratio && ratio <= kMaxDetour; };
  if (!has_speed && (per_km == 0 || (kMinSpeed <= kHour / per_km && kHour / per_km <= kMaxSpeed)))
    return MatrixUnit::kSeconds;
  if (has_speed && is_detour(per_km)) return MatrixUnit::kKilometres;
  if (has_speed && is_detour(per_km / kKilometre)) return MatrixUnit::kMetres;
  throw InputError(
      fmt::format("{}; name its unit, as in {}",
                  has_speed ? "with a speed it would be distances, but may be times"
                            : fmt::format("as seconds its numbers would mean {:.3g} km/h", kHour / per_km),
                  checks.setting("vrp.matrix_unit", has_speed ? "metres" : "minutes")));
}

}  // namespace

TravelMatrix parse_travel_matrix(const std::string& bytes, const std::filesystem::path& file, int places,
                                 geo::ReadOptions options) {
  // Two rows of two numbers could be points.
  options.format = places <= 2 ? geo::TableFormat::kMatrix : geo::TableFormat::kAuto;
  const std::string text =
      is_npy(bytes) ? "" : Decoder(options.encoding, file).decode(bytes, /*is_last=*/true);
  const bool is_json = looks_like_json(text);
  const auto [times, distances] = is_json ? service_grids(text) : std::pair<std::string, std::string>();
  options.columns = times;
  TravelMatrix matrix{parse_matrix(bytes, file, options)};
  const std::string caption = !is_json ? caption_of(text, file) : times.empty() ? distances : times;
  matrix.unit = unit_in(caption);
  matrix.is_of_distances = mentions(caption, {"DISTANCE"});
  options.columns = distances;
  if (!times.empty() && !distances.empty()) matrix.distances = parse_matrix(bytes, file, options);
  return matrix;
}

Day::Profile travel_by(TravelMatrix matrix, const MatrixRows& rows, std::optional<MatrixUnit> unit,
                       std::optional<double> speed, const DataChecks& checks, LabelledDay& labelled) {
  // By MatrixUnit.
  constexpr std::array kFactors{1.0, kMinute, kHour, 1.0, kKilometre, kMile};
  constexpr std::array kNames{"seconds", "minutes", "hours", "metres", "kilometres", "miles"};
  const std::vector<int> places = places_of_rows(matrix.legs, rows);
  const auto legs = std::make_shared<const geo::Places>(for_rows(std::move(matrix.legs), places, checks));
  if (!unit) unit = matrix.unit;
  if (!unit && matrix.is_of_distances && !speed)
    unit = MatrixUnit::kMetres;  // any of theirs, to be refused below
  if (!unit) unit = infer_unit(*legs, rows, speed.has_value(), checks);
  const double factor = kFactors.at(static_cast<std::size_t>(*unit));
  labelled.reading += fmt::format("; a matrix in {}", kNames.at(static_cast<std::size_t>(*unit)));
  labelled.has_seconds = labelled.has_metres = true;

  if (*unit >= MatrixUnit::kMetres) {
    if (!speed)
      throw InputError(
          fmt::format("it has distances; give the km/h too, as in {}", checks.setting("vrp.speed", "30")));
    labelled.estimate =
        fmt::format("All times are estimates, from the matrix's distances at {:g} km/h.", *speed);
    return {{legs, LegRounding::kNone, factor * kHour / (*speed * kKilometre)},
            Day::Legs{legs, LegRounding::kNone, factor}};
  }
  if (speed) throw InputError(fmt::format("it has the travel times; remove {}", checks.key("vrp.speed")));
  Day::Profile profile{{legs, LegRounding::kNone, factor}};
  if (!matrix.distances) return profile;
  if (matrix.distances->size <= std::ranges::max(places))
    throw InputError("it has fewer distances than times");
  // Services give metres or kilometres, and nothing drives at a tenth of a metre or of a kilometre a second.
  constexpr double kNoSpeed = 0.1;
  const auto distances =
      std::make_shared<const geo::Places>(for_rows(std::move(*matrix.distances), places, checks));
  profile.distances = {distances, LegRounding::kNone,
                       usual_ratio(*distances, *legs).value_or(1) < kNoSpeed ? kKilometre : 1};
  return profile;
}

}  // namespace Atoll::vrp
