// A region: some neighbouring routes or pieces of routes, as a problem of its own that fits a warp.
//
// Its nodes are its customers, then a start for each route, then an end for each. A position is a node that
// is no end: a customer can be inserted after it.
#pragma once

#include <cstdint>

#include "kernels/common/team.hpp"
#include "kernels/vrp/legs.hpp"

namespace Atoll::vrp {

inline constexpr int kMaxPositions = 256;
inline constexpr int kMaxRoutes = 95;
inline constexpr int kMaxNodes = round_up(kMaxPositions + kMaxRoutes, kWarpSize);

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
  int customers;
  int routes;
  int surplus_routes;  // the first ones, which are to be emptied
  int place[kMaxNodes];
  RouteLimits limits[kMaxRoutes];
  Successors successors;

  ATOLL_HD int positions() const { return customers + routes; }
  ATOLL_HD int start(int route) const { return customers + route; }
  ATOLL_HD int end(int route) const { return customers + routes + route; }
};

// The costs between each customer of a region and all of its nodes.
struct LegTable {
  int rows[kMaxPositions][kMaxNodes];
};

// All that regions share. It is a view, whose arrays are the host's or a device's.
struct Model {
  Legs legs;
  const Needs* needs = nullptr;  // by place
  bool is_timed = false;
  bool is_directed = false;

  // One-way legs take a table for the legs that leave each customer, and then one for those that reach it.
  ATOLL_HD int tables_per_region() const { return is_directed ? 2 : 1; }
};

// Fills in a customer's rows. The table's rows may be shared out among teams.
template <class Team>
ATOLL_HD void tabulate(const Team& team, const Model& model, const Region& region, int customer,
                       LegTable* tables) {
  for (int node = team.lane(); node < region.end(region.routes); node += team.size()) {
    tables[0].rows[customer][node] = model.legs.cost(region.place[customer], region.place[node]);
    if (model.is_directed)
      tables[1].rows[customer][node] = model.legs.cost(region.place[node], region.place[customer]);
  }
}

// How the regions of a generation are annealed.
struct Annealing {
  int iterations;
  float temperature;  // in mean legs between the region's customers
  bool keeps_best;    // rather than the last state
};

// One annealing of a region. Each has its own seed.
struct Trial {
  int region;
  std::uint32_t seed;
};

struct Outcome {
  Cost change;  // in the cost, with tolls
  Successors successors;
};

}  // namespace Atoll::vrp
