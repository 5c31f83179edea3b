// As much of a route as a report shows.
#pragma once

#include <string>
#include <vector>

namespace Atoll {

// A report's table lists this many visits, and route.csv has the rest.
inline constexpr std::size_t kMaxListedVisits = 500;

struct Visit {
  std::string name;
  double leg = 0;
  double total = 0;
};

// A place on the page, as project_to_grid() gives it.
struct GridPoint {
  int x = 0;
  int y = 0;
};

// A closed route ends with a second visit to its first city.
struct RouteRecord {
  std::size_t visits = 0;
  bool closed = false;
  std::vector<Visit> listed = {};
  std::vector<GridPoint> places = {};  // by visit, or empty if the cities have no coordinates
};

}  // namespace Atoll
