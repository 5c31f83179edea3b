// A region of a day: some whole routes, some idle vehicles and some stops that are left out, as a problem of
// its own. Its nodes are its stops, with each shipment's delivery right after its pickup; then its reloads,
// of which some are spare; then a start for each route, and an end for each.
#pragma once

#include "kernels/vrp/annealing.hpp"
#include "kernels/vrp/rich/model.hpp"

namespace Atoll::vrp::rich {

inline constexpr int kMaxRoutes = 64;
inline constexpr int kNodeBits = 15;
// The successor of a node that is on no route.
inline constexpr int kNoNode = (1 << kNodeBits) - 1;

// How a region departs from the model's own prices and limits.
struct Aim {
  // If this is a limit, routes cost only their workload, and more above it as in a Tariff.
  Cost target = kNoLimit;
  double curve = 0;
  Cost max_workload = kNoLimit;
  float prize_factor = 1;
  // The share of a fixed cost that is paid in proportion to the part of the capacity that is used.
  double spread = 0;

  ATOLL_HD void apply_to(VehicleType& vehicle) const {
    vehicle.max_workload = std::min(vehicle.max_workload, max_workload);
    Tariff& tariff = vehicle.tariff;
    tariff.per_bulk = spread * tariff.fixed / std::max(vehicle.capacity[0], 1);
    tariff.fixed *= 1 - spread;
    if (target != kNoLimit) tariff = {0, 1, 0, 0, 1, 0, target, curve};
  }
};

ATOLL_HD Value inflated(Value stake, double prize_factor) {
  return {stake.loss, static_cast<Cost>(static_cast<double>(stake.cost) * prize_factor)};
}

struct Region {
  int stops;
  int reloads;
  int routes;
  // Where its nodes begin in the batch's lists.
  int first;
  float usual_leg;  // a cost, for where the routes have few legs to go by
  Aim aim;

  // The nodes that have a successor.
  ATOLL_HD int positions() const { return stops + reloads + routes; }
  ATOLL_HD int nodes() const { return positions() + routes; }
  ATOLL_HD int start(int route) const { return stops + reloads + route; }
  ATOLL_HD int end(int route) const { return positions() + route; }
};

// A position of a region as it comes.
struct Entry {
  int subject;  // the model's stop, or for a start its type of vehicle
  int next;
};

// Regions and their trials, as a view. Each trial writes its region's successors to a row of its own.
struct Batch {
  const Region* regions;
  const Entry* entries;
  const Trial* trials;
  Value* changes;  // by trial
  std::uint16_t* successors;
  int row_length;
};

}  // namespace Atoll::vrp::rich
