#include "tsp/trivial.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "support/hash.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kMaxToEnumerate = 8;
constexpr double kLineTolerance = 1e-12;  // for the rounding errors in a sum of legs
constexpr double kMinTriangleExcess = 1e-6;

Tour in_file_order(int cities) {
  Tour tour(cities);
  std::iota(tour.begin(), tour.end(), 0);
  return tour;
}

Tour try_every_order(const TourSpec& spec) {
  Tour tour = in_file_order(spec.instance().size);
  Tour best;
  long double shortest = 0;
  do {
    const long double length = Itinerary(spec, tour).length();
    if ((best.empty() || length < shortest) && !spec.violation_in(tour)) {
      best = tour;
      shortest = length;
    }
  } while (std::next_permutation(tour.begin(), tour.end()));
  return best;
}

// Whether the first, middle and last city are clearly not on a line, which spares most instances all else.
bool spans_a_triangle(const Metric& metric) {
  const int middle = metric.size / 2;
  const int last = metric.size - 1;
  const std::array sides{metric.between(0, middle), metric.between(middle, last), metric.between(last, 0)};
  return sides[0] + sides[1] + sides[2] > 2 * std::ranges::max(sides) * (1 + kMinTriangleExcess);
}

// No route is shorter than the way between two of its cities, and no closed one than twice that. Sorting
// reaches this bound when the cities lie on a line. Rounded legs can cheat the bound, so they must be whole
// anyway.
std::optional<Tour> along_a_line(const TourSpec& spec) {
  const Instance& instance = spec.instance();
  if (instance.norm == Norm::kMatrix || !spec.fixed_edges().empty()) return std::nullopt;
  const Metric& metric = spec.metric();
  if (spans_a_triangle(metric)) return std::nullopt;
  Tour tour = in_file_order(instance.size);
  std::vector<double> distances(instance.size);
  const auto measure_from = [&](int origin) {
    for (const int city : tour) distances[city] = metric.between(origin, city);
    return static_cast<int>(std::ranges::max_element(distances) - distances.begin());
  };
  const int far_end = measure_from(measure_from(0));
  const double longest_path = distances[far_end] * (1 + kLineTolerance);
  const auto is_a_detour = [&](int city) {
    return distances[city] + metric.between(city, far_end) > longest_path;
  };
  if (std::ranges::any_of(tour, is_a_detour)) return std::nullopt;
  std::ranges::stable_sort(tour, {}, [&](int city) { return distances[city]; });

  long double path = 0;
  for (int i = 1; i < instance.size; ++i) {
    const double leg = metric.between(tour[i - 1], tour[i]);
    if (instance.rounded && leg != std::trunc(leg)) return std::nullopt;
    path += leg;
  }
  return path <= longest_path ? std::optional(tour) : std::nullopt;
}

class Solved : public Search {
 public:
  Solved(Individual answer, double unit, bool is_root)
      : answer_(std::move(answer)), unit_(unit), is_root_(is_root) {}

  double unit() const override { return unit_; }
  bool initialise(const Interrupted& /*interrupted*/) override { return true; }
  Advance advance(std::int64_t /*generation*/, double /*seconds*/) override { return Advance::kComplete; }
  std::vector<SearchStatus> status() override {
    if (!is_root_) return {};
    return {{answer_.cost, static_cast<double>(answer_.cost), 0, 1, true}};
  }
  Individual best() override { return answer_; }
  std::uint64_t hash() override { return Hash().add(Hash().add(answer_.genome).value()).value(); }
  Bytes save(int /*part*/) override { return {}; }
  void load(int /*part*/, Bytes /*saved*/) override {}

 private:
  Individual answer_;
  double unit_;
  bool is_root_;
};

}  // namespace

std::optional<Tour> trivial_tour(const TourSpec& spec) {
  std::optional<Tour> tour =
      spec.instance().size <= kMaxToEnumerate ? try_every_order(spec) : along_a_line(spec);
  return tour ? std::optional(spec.canonical(*tour)) : std::nullopt;
}

std::unique_ptr<Search> make_solved(const Communicator& ranks, const TourSpec& spec, const Tour& tour) {
  const Metric& metric = spec.metric();
  Cost length = spec.open() ? 0 : metric(tour.back(), tour.front());
  for (std::size_t i = 1; i < tour.size(); ++i) length += metric(tour[i - 1], tour[i]);
  return std::make_unique<Solved>(Individual{length, to_bytes(tour)}, 1 / metric.scale, ranks.is_root());
}

}  // namespace Atoll::tsp
