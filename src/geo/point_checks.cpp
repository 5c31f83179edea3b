// The data checks of points.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <set>

#include "geo/checks.hpp"
#include "io/table.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

constexpr double kMaxSignedLongitude = 180;
// People live between these latitudes.
constexpr double kSouthernmost = -56;
constexpr double kNorthernmost = 72;
// A plane's points often reach this far, and seldom a little further.
constexpr double kRoundReach = 100;
// And they start within this share of their reach from the origin.
constexpr double kNearOriginShare = 0.3;
constexpr double kOpenSeaDegrees = 4;  // no land is nearer than this to latitude 0, longitude 0

// How closely degrees crowd, how closely points must for one at the origin to stand out, and the chance below
// which that is no accident.
constexpr double kCrowdedShare = 0.5;
constexpr double kTightShare = 0.05;
constexpr double kNegligibleChance = 3e-6;
constexpr std::size_t kEnoughPlaces = 32;

// Fewer places count up or add up by chance.
constexpr int kMinPlacesForPattern = 4;

// Rounding is refused if it changes the legs that tours are made of, those to near places, by this share.
constexpr double kMaxRoundingError = 0.15;
constexpr int kSampledPlaces = 16;
constexpr std::size_t kNearPlaces = 8;

bool is_origin(Point point) { return point.x == 0 && point.y == 0; }
bool is_whole(Point point) { return point.x == std::trunc(point.x) && point.y == std::trunc(point.y); }
double reach_of(Point point) { return std::max(std::abs(point.x), std::abs(point.y)); }

// Of the points other than the origin, which may stand for a failed geocode.
struct Spread {
  Point low{kLargestCoordinate, kLargestCoordinate};
  Point high{-kLargestCoordinate, -kLargestCoordinate};
  double count = 0;  // of different ones, up to kEnoughPlaces

  explicit Spread(std::span<const Point> points) {
    std::set<std::pair<double, double>> different;

    for (const Point point : points) {
      if (is_origin(point)) continue;
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
      if (different.size() < kEnoughPlaces) different.emplace(point.x, point.y);
    }
    count = static_cast<double>(different.size());
  }

  // Whether they fill less than this share of the square that holds them and the origin, and do so beyond
  // chance.
  bool is_crowded(double share) const {
    const double side =
        std::max(std::max(high.x, 0.0) - std::min(low.x, 0.0), std::max(high.y, 0.0) - std::min(low.y, 0.0));
    return std::max(high.x - low.x, high.y - low.y) < share * side && is_beyond_chance();
  }

  // For points that are spread evenly from 0 to their reach or, if some are negative, as far on both sides.
  bool is_beyond_chance() const {
    const double side = (has_negatives() ? 2 : 1) * reach();
    const auto chance_of = [&](double extent) {
      return std::min(count * std::pow(extent / side, count - 1), 1.0);
    };
    return count > 1 && chance_of(high.x - low.x) * chance_of(high.y - low.y) < kNegligibleChance;
  }

  bool has_negatives() const { return std::min(low.x, low.y) < 0; }
  double reach() const { return std::max(reach_of(low), reach_of(high)); }
};

// Distances and places, the farthest on top. Those at the same point are left out.
std::priority_queue<std::pair<double, int>> near_places(const Metric& metric, int place) {
  // No distance is less than the difference in x times this. ATT's comes closest.
  const double min_stretch = metric.norm == Norm::kSphere ? metric.radius : 0.3;
  double reach = std::numeric_limits<double>::infinity();
  std::priority_queue<std::pair<double, int>> nearest;
  for (int other = 0; other < metric.size; ++other) {
    if (std::abs(metric.points[other].x - metric.points[place].x) * min_stretch >= reach) continue;
    const double distance = metric.between(place, other);
    if (distance == 0 || distance >= reach) continue;
    nearest.emplace(distance, other);
    if (nearest.size() > kNearPlaces) nearest.pop();
    if (nearest.size() == kNearPlaces) reach = nearest.top().first;
  }
  return nearest;
}

// The change that rounding makes to the legs from a sample of places to their nearest neighbours, as a share.
double rounding_error(const Metric& metric) {
  double length = 0;
  double error = 0;
  for (int place = 0; place < metric.size; place += divide_up(metric.size, kSampledPlaces)) {
    for (auto nearest = near_places(metric, place); !nearest.empty(); nearest.pop()) {
      const auto [distance, other] = nearest.top();
      length += distance;
      error += std::abs(static_cast<double>(metric.cost(place, other)) - distance);
    }
  }
  return length > 0 ? error / length : 0;
}

class PointChecks {
 public:
  PointChecks(const Places& places, const DataChecks& checks, const std::string& section)
      : places_(places), points_(places.shown), checks_(checks), section_(section) {}

  // Whole coordinates are meant for whole distances.
  void check_rounding(const Metric& metric) const {
    if (!places_.rounded || std::ranges::all_of(points_, is_whole)) return;
    const double error = rounding_error(metric);
    if (error <= kMaxRoundingError) return;
    checks_.refuse("rounding", "",
                   fmt::format("TSPLIB rounds every leg to an integer, which changes these short ones by "
                               "{:.0f}%; read the file with {}",
                               100 * error, checks_.setting(section_ + ".distance", "exact")));
  }

  void check_row_numbers() const {
    const auto is_out_of_step = [](Point point, Point next) { return next.x != point.x + 1; };
    if (places_.norm == Norm::kSphere || places_.heights.empty() || places_.size < kMinPlacesForPattern)
      return;
    if ((points_[0].x != 0 && points_[0].x != 1) ||
        std::ranges::adjacent_find(points_, is_out_of_step) != points_.end())
      return;
    checks_.refuse("row-numbers", "",
                   "the first of the three coordinates only numbers the rows; remove that column");
  }

  // The last corner of a rectangle at the origin adds up the others too.
  void check_total() const {
    const Point last = points_.back();
    if (places_.size < kMinPlacesForPattern || last.x == 0 || last.y == 0) return;
    Point sum;
    for (const Point point : points_.first(points_.size() - 1)) sum = {sum.x + point.x, sum.y + point.y};
    if (!adds_up_to(sum.x, last.x) || !adds_up_to(sum.y, last.y)) return;
    if (places_.size == kMinPlacesForPattern && std::ranges::any_of(points_, is_origin)) return;
    checks_.refuse(
        "total", "",
        fmt::format("{} adds up the others; remove the row of totals", describe(points_.size() - 1)));
  }

  void check_degrees() const {
    if (places_.norm == Norm::kSphere || places_.declared != Declared::kNothing ||
        !look_like_degrees(points_))
      return;
    const std::string format = section_ + ".format";
    const std::string remedy =
        checks_.door == Door::kLibrary ? "if they are, use instance_from_latlon or places_from_latlon"
        : checks_.door == Door::kPython
            ? R"(if they are, pass them as latlon=, or read their file with format="latlon")"
            : fmt::format(
                  "set {}, or {} if columns without names have the longitude first, or {} for a plane",
                  checks_.setting(format, "latlon"), checks_.setting(format, "lonlat"),
                  checks_.setting(format, "xy"));
    checks_.refuse(
        "degrees", "",
        "these points look like latitudes and longitudes, and would be measured as x and y; " + remedy);
  }

  // Geocoders write 0, 0 for an address that they did not find, and fractions of a degree for the others.
  void check_origin() const {
    const auto origin = std::ranges::find_if(points_, is_origin);
    if (origin == points_.end()) return;
    const auto is_near = [](Point point) { return !is_origin(point) && reach_of(point) < kOpenSeaDegrees; };
    const bool is_far_off =
        places_.norm == Norm::kSphere
            ? !std::ranges::all_of(points_, is_whole) && std::ranges::none_of(points_, is_near)
            : places_.declared == Declared::kNothing && Spread(points_).is_crowded(kTightShare);
    if (!is_far_off) return;
    checks_.refuse("null-island", "",
                   fmt::format("{} lies at 0, 0, far from every other, which is how a failed geocode looks; "
                               "correct or remove it",
                               describe(origin - points_.begin())));
  }

 private:
  std::string describe(std::size_t place) const {
    const bool has_name = place < places_.names.size() && !places_.names[place].empty();
    return fmt::format("place {}{}", checks_.number_of(place),
                       has_name ? " (" + quote(places_.names[place]) + ")" : "");
  }

  const Places& places_;
  std::span<const Point> points_;
  const DataChecks& checks_;
  const std::string& section_;
};

}  // namespace

bool may_be_degrees(std::span<const Point> points) {
  Point reach;
  bool fractional = false;
  for (const auto [x, y] : points) {
    reach = {std::max(reach.x, std::abs(x)), std::max(reach.y, std::abs(y))};
    if (reach_of(reach) > kMaxSignedLongitude) return false;
    fractional |= x != std::trunc(x) && y != std::trunc(y);
  }
  return fractional && std::min(reach.x, reach.y) <= kMaxLatitude && reach_of(reach) > 1;
}

// A region's places crowd far from the origin, whereas a plane's points mostly start near it. Places all
// round the world lie in a band along one axis.
bool look_like_degrees(std::span<const Point> points) {
  if (!may_be_degrees(points)) return false;
  const Spread spread(points);
  const auto is_inhabited = [](double low, double high) {
    return kSouthernmost <= low && high <= kNorthernmost;
  };
  const bool is_band = is_inhabited(spread.low.x, spread.high.x) || is_inhabited(spread.low.y, spread.high.y);
  const bool spans_world = is_band && spread.has_negatives() && spread.reach() > kRoundReach &&
                           spread.count >= kMinPlacesForPattern;
  return spans_world || spread.is_crowded(kCrowdedShare);
}

bool look_like_a_plane(std::span<const Point> points) {
  const Spread spread(points);
  const double gap = std::max({spread.low.x, spread.low.y, -spread.high.x, -spread.high.y});
  return gap < kNearOriginShare * spread.reach() && !look_like_degrees(points);
}

void check_points(const Places& places, const Metric& metric, const DataChecks& checks,
                  const std::string& section) {
  if (!checks.enabled || std::ssize(places.shown) != places.size) return;
  const PointChecks points(places, checks, section);
  points.check_rounding(metric);
  if (places.declared == Declared::kAll) return;
  points.check_row_numbers();
  points.check_total();
  points.check_degrees();
  points.check_origin();
}

}  // namespace Atoll::geo
