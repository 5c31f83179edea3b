#include "tsp/app/results.hpp"

#include <algorithm>
#include <exception>

#include "app/cli/signals.hpp"
#include "app/report/map.hpp"
#include "io/output_file.hpp"
#include "tsp/io/route_files.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll::tsp {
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

void check_grace_period(const Itinerary& itinerary) {
  if (itinerary.tour().size() >= kMinStopsToAbandon && is_grace_period_over()) throw WritingAbandoned();
}

void stream_to_file(const Itinerary& itinerary, const std::filesystem::path& path,
                    const std::function<void(const TextSink&)>& write) {
  check_grace_period(itinerary);
  OutputFile file(path);
  write([&](std::string_view text) {
    check_grace_period(itinerary);
    file.write(bytes_of(text));
  });
  file.commit();
}

// What the report would read from route.csv.
RouteRecord record_of(const Itinerary& itinerary, int threads) {
  const Instance& instance = itinerary.spec().instance();
  const std::vector<double>& legs = itinerary.legs();
  RouteRecord record{legs.size(), !itinerary.spec().open()};
  long double total = 0;
  for (std::size_t stop = 0; stop < std::min(legs.size(), kMaxListedVisits); ++stop) {
    const int city = itinerary.city_at(stop);
    const std::string name = city_name(instance, city);
    total += legs[stop];
    record.listed.push_back(
        {name.empty() ? std::to_string(city + 1) : name, legs[stop], static_cast<double>(total)});
  }

  const bool on_globe = instance.norm == Norm::kSphere;
  std::vector<Point> places = stop_places(itinerary, threads);
  for (Point& place : places) place = on_globe ? Point{place.y, place.x} : place;
  record.places = project_to_grid(std::move(places), on_globe);
  return record;
}

}  // namespace

double budget_before_writing(double budget, int cities, double reading_seconds) {
  const double writing = std::min(kWritingPerReading * reading_seconds, kMaxWritingSecondsPerCity * cities);
  const double overrun = kOverrunShare * budget + kOverrunSeconds;
  return budget - std::clamp(writing - overrun, 0.0, budget);
}

void write_tour(const Itinerary& itinerary, const std::filesystem::path& folder) {
  write_file(folder / "best.tour", format_tour(itinerary));
}

std::optional<RouteRecord> write_route(const Itinerary& itinerary, std::span<const ExtraColumn> extra,
                                       const std::filesystem::path& folder, int threads) {
  std::vector<const char*> outdated{"route.svg", "route.geojson", "route.csv"};
  try {
    stream_to_file(itinerary, folder / "route.csv",
                   [&](const TextSink& sink) { write_route_csv(itinerary, extra, threads, sink); });
    outdated.pop_back();
    if (itinerary.spec().instance().norm == Norm::kSphere) {
      stream_to_file(itinerary, folder / "route.geojson",
                     [&](const TextSink& sink) { write_route_geojson(itinerary, threads, sink); });
    }
    outdated.pop_back();
    check_grace_period(itinerary);
    RouteRecord record = record_of(itinerary, threads);
    if (!record.places.empty())
      write_file(folder / "route.svg", plain_svg(record.places, path_data(record.places)) + "\n");
    return record;
  } catch (const WritingAbandoned&) {
    for (const char* const name : outdated) std::filesystem::remove(folder / name);
    return std::nullopt;
  }
}

}  // namespace Atoll::tsp
