#include "run/tsp_results.hpp"

#include <algorithm>
#include <exception>

#include "io/output_file.hpp"
#include "report/route_drawing.hpp"
#include "run/grace_period.hpp"
#include "tsp/io/route_files.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll {
namespace {

// A shorter route's files take a moment, and are written however long the search took to stop.
constexpr std::size_t kMinStopsToAbandon = 100'000;

// Reading is the measure of this machine's speed. The limit is for input that was slow for other reasons,
// such as a pipe or a matrix.
constexpr double kWritingPerReading = 3;
constexpr double kMaxWritingSecondsPerCity = 2e-6;
// Writing may run this far past the budget. The search's last step gets as much.
constexpr double kOverrunShare = 0.05;
constexpr double kOverrunSeconds = 0.5;

struct WritingAbandoned : std::exception {};

void check_grace_period(const tsp::Itinerary& itinerary) {
  if (itinerary.tour().size() >= kMinStopsToAbandon && is_grace_period_over()) throw WritingAbandoned();
}

void stream_to_file(const tsp::Itinerary& itinerary, const std::filesystem::path& path,
                    const std::function<void(const tsp::TextSink&)>& write) {
  check_grace_period(itinerary);
  OutputFile file(path);
  write([&](std::string_view text) {
    check_grace_period(itinerary);
    file.write(bytes_of(text));
  });
  file.commit();
}

// What the report would read from route.csv.
RouteRecord record_of(const tsp::Itinerary& itinerary, int threads) {
  const tsp::Instance& instance = itinerary.route().instance();
  const std::vector<double>& legs = itinerary.legs();
  RouteRecord record{legs.size(), !itinerary.route().open()};
  long double total = 0;
  for (std::size_t stop = 0; stop < std::min(legs.size(), kMaxListedVisits); ++stop) {
    const int city = itinerary.city_at(stop);
    const std::string name = tsp::city_name(instance, city);
    total += legs[stop];
    record.listed.push_back(
        {name.empty() ? std::to_string(city + 1) : name, legs[stop], static_cast<double>(total)});
  }

  const bool on_globe = instance.norm == tsp::Norm::kSphere;
  const std::vector<tsp::Point> stops = tsp::stop_places(itinerary, threads);
  std::vector<Point> places(stops.size());
  std::ranges::transform(stops, places.begin(), [&](tsp::Point shown) {
    return on_globe ? Point{shown.y, shown.x} : Point{shown.x, shown.y};
  });
  record.places = project_to_grid(std::move(places), on_globe);
  return record;
}

}  // namespace

double budget_before_writing(double budget, int cities, double reading_seconds) {
  const double writing = std::min(kWritingPerReading * reading_seconds, kMaxWritingSecondsPerCity * cities);
  const double overrun = kOverrunShare * budget + kOverrunSeconds;
  return budget - std::clamp(writing - overrun, 0.0, budget);
}

void write_tour(const tsp::Itinerary& itinerary, const std::filesystem::path& folder) {
  write_file(folder / "best.tour", tsp::format_tour(itinerary));
}

std::optional<RouteRecord> write_route(const tsp::Itinerary& itinerary,
                                       std::span<const tsp::ExtraColumn> extra,
                                       const std::filesystem::path& folder, int threads) {
  std::vector<const char*> outdated{"route.svg", "route.geojson", "route.csv"};
  try {
    stream_to_file(itinerary, folder / "route.csv",
                   [&](const tsp::TextSink& sink) { tsp::write_route_csv(itinerary, extra, threads, sink); });
    outdated.pop_back();
    if (itinerary.route().instance().norm == tsp::Norm::kSphere) {
      stream_to_file(itinerary, folder / "route.geojson",
                     [&](const tsp::TextSink& sink) { tsp::write_route_geojson(itinerary, threads, sink); });
    }
    outdated.pop_back();
    check_grace_period(itinerary);
    return record_of(itinerary, threads);
  } catch (const WritingAbandoned&) {
    for (const char* const name : outdated) std::filesystem::remove(folder / name);
    return std::nullopt;
  }
}

}  // namespace Atoll
