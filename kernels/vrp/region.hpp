// A region: some neighbouring routes or pieces of routes, as a problem of its own that fits shared memory.
//
// Its nodes are its customers, then a start for each route, then an end for each. A position is a node that
// is no end: a customer can be inserted after it, unless the leg from it is locked. The customers at both
// ends of a locked leg are pinned, and come after the movable ones.
#pragma once

#include <cstdint>

#include "kernels/common/team.hpp"
#include "kernels/vrp/annealing.hpp"
#include "kernels/vrp/legs.hpp"

namespace Atoll::vrp {

inline constexpr int kMaxPositions = 256;
inline constexpr int kMaxRoutes = 95;
inline constexpr int kMaxNodes = round_up(kMaxPositions + kMaxRoutes, kWarpSize);

// What each customer of a surplus route costs. It is more than any detour.
inline constexpr int kToll = 2 * kMaxLeg;

// What a place asks for, in the search's units. Work must begin within the window.
struct Needs {
  int demand;
  int opens;
  int closes;
  int service;
};

struct RouteLimits {
  int capacity;
  int leaves;   // the earliest departure from its start
  int arrives;  // the latest arrival at its end
};

// The node after each position.
struct Successors {
  std::uint16_t of[kMaxPositions];
};

struct Region {
  int model;  // the index of its instance's
  int customers;
  int movable;
  int routes;
  int surplus_routes;  // the first ones, which are to be emptied
  int place[kMaxNodes];
  Needs needs[kMaxPositions];  // by customer
  RouteLimits limits[kMaxRoutes];
  bool is_locked[kMaxPositions];  // such a leg costs nothing and takes no time
  Successors successors;

  ATOLL_HD int positions() const { return customers + routes; }
  // A scan goes on past the positions, so that it needs no bounds.
  ATOLL_HD int scanned() const { return positions() > kMaxPositions / 2 ? kMaxPositions : kMaxPositions / 2; }
  ATOLL_HD int start(int route) const { return customers + route; }
  ATOLL_HD int end(int route) const { return customers + routes + route; }
};

// All that an instance's regions share. It is a view, whose arrays are the host's or a device's.
struct Model {
  Legs legs;
  bool is_timed = false;
  bool is_directed = false;

  // One-way legs take a table for the legs that leave each customer, and then one for those that reach it.
  ATOLL_HD int tables_per_region() const { return is_directed ? 2 : 1; }
};

// The costs between each customer of a region and all of its nodes. Its rows begin at a GPU's cache lines.
struct alignas(128) LegTable {
  int rows[kMaxPositions][kMaxNodes];
  int of_empty_route[kMaxRoutes];
};

// Fills in the costs from a position. The positions may be shared out among teams.
template <class Team>
ATOLL_HD void tabulate(const Team& team, const Model& model, const Region& region, int position,
                       LegTable* tables) {
  const int place = region.place[position];
  if (const int route = position - region.customers; route >= 0) {
    if (team.is_leader())
      tables[0].of_empty_route[route] = model.legs.cost(place, region.place[region.end(route)]);
    return;
  }
  const int nodes = region.end(region.routes);
  for (int node = team.lane(); node < std::max(nodes, region.scanned()); node += team.size()) {
    tables[0].rows[position][node] = node < nodes ? model.legs.cost(place, region.place[node]) : 0;
    if (model.is_directed)
      tables[1].rows[position][node] = node < nodes ? model.legs.cost(region.place[node], place) : 0;
  }
}

// Routes that keep the region's limits.
struct Outcome {
  Cost change;  // in the cost, with tolls
  Successors successors;
};

}  // namespace Atoll::vrp
