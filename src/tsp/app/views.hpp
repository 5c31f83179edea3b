// The report's cards for a tour, and for a batch of them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/report/map.hpp"

namespace Atoll::tsp {

// A report's table lists this many visits, and route.csv has the rest.
inline constexpr std::size_t kMaxListedVisits = 500;

struct Visit {
  std::string name;
  double leg = 0;
  double total = 0;
};

// As much of a route as a report shows. A closed one ends with a second visit to its first city.
struct RouteRecord {
  std::size_t visits = 0;
  bool closed = false;
  std::vector<Visit> listed = {};
  std::vector<GridPoint> places = {};  // by visit, or empty if the cities have no coordinates
};

// Throws InputError unless the file is a route.csv.
RouteRecord read_route_record(const std::filesystem::path& file);

// The route as a map that pans and zooms, and as a table.
std::string route_cards(const RouteRecord& route);

// A batch's first tours, and the distributions of its lengths and gaps.
std::string batch_cards(const std::filesystem::path& folder);

}  // namespace Atoll::tsp
