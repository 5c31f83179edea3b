// A day in the search's integers, as all of its regions share it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "kernels/common/portable.hpp"

namespace Atoll::vrp::rich {

inline constexpr int kMaxDimensions = 8;
inline constexpr int kMaxBreaks = 4;

// The time of what cannot happen, and the length of a missing road. Any three may be added.
inline constexpr int kNever = 1 << 29;
inline constexpr Cost kNoLimit = Cost{1} << 60;

// No work begins between these two times.
struct Gap {
  int after;
  int until;
};

// When work may begin: one span, less its gaps.
struct Windows {
  int opens;
  int closes;
  Gap gap;
  int more_gaps;  // where they start in the model's list, or 0
};

inline constexpr Windows kAnyTime{0, kNever - 1, {}, 0};

enum class Kind : std::uint8_t { kJob, kPickup, kDelivery, kReload, kStart, kEnd };

// A stop, or an end of a route.
struct Node {
  Windows windows;
  int release;
  int stop;  // its index in the model, if it is a stop
  std::uint16_t place;
  Kind kind;
  bool is_locked;
};

ATOLL_HD Node route_end(int place, Kind kind) {
  return {{0, kNever - 1, {}, 0}, 0, 0, static_cast<std::uint16_t>(place), kind, false};
}

// What a stop hands over and takes aboard, in one dimension.
struct Amount {
  int delivery;
  int pickup;
};

struct Action {
  int setup;
  int service;
};

// Less is better, and the loss counts first. That is the weight of the orders which are left out, while the
// prizes of optional ones are part of the cost.
struct Value {
  Cost loss;
  Cost cost;

  ATOLL_HD bool operator<(const Value& other) const {
    return loss != other.loss ? loss < other.loss : cost < other.cost;
  }
};

// What a route or a part of one uses up. The toll is by a profile's own matrix of costs.
struct Usage {
  Cost travel;
  Cost distance;
  Cost toll;
  Cost work;
  Cost bulk;  // of the orders, where fixed costs may be spread over it
  int stops;
  int reloads;
  int missing_roads;

  ATOLL_HD Cost workload() const { return travel + work; }
  ATOLL_HD void add(const Usage& other, int sign = 1) {
    travel += sign * other.travel;
    distance += sign * other.distance;
    toll += sign * other.toll;
    work += sign * other.work;
    bulk += sign * other.bulk;
    stops += sign * other.stops;
    reloads += sign * other.reloads;
    missing_roads += sign * other.missing_roads;
  }
};

// What a route costs, if it has a stop.
struct Tariff {
  double fixed;
  double per_travel;
  double per_distance;
  double per_toll;
  double per_work;
  double per_bulk;
  // A workload above the target costs the curve times the square of the excess.
  Cost target;
  double curve;

  ATOLL_HD Cost price(const Usage& usage) const {
    constexpr double kMaxPrice = Cost{1} << 55;
    if (usage.stops == 0) return 0;
    const auto excess = static_cast<double>(std::max<Cost>(usage.workload() - target, 0));
    const double price = fixed + per_travel * static_cast<double>(usage.travel) +
                         per_distance * static_cast<double>(usage.distance) +
                         per_toll * static_cast<double>(usage.toll) +
                         per_work * static_cast<double>(usage.work) +
                         per_bulk * static_cast<double>(usage.bulk) + curve * excess * excess;
    return static_cast<Cost>(std::min(price, double{kMaxPrice}));
  }
};

struct Break {
  Windows windows;
  int duration;
};

// Where a profile's tables start in the model's legs. Each has a row for every place.
struct Profile {
  std::size_t travel;
  std::size_t distance;
  std::size_t toll;
  // The one of those that guides the scans, and its transpose.
  std::size_t guide;
  std::size_t guide_back;
};

// Vehicles that are alike in all but their names.
struct VehicleType {
  Tariff tariff;
  Cost max_travel;
  Cost max_distance;
  Cost max_workload;
  Profile profile;
  double pace;  // its travel times, over the profile's
  int capacity[kMaxDimensions];
  Break breaks[kMaxBreaks];  // padded with some that take no time
  int leaves;                // at the earliest
  int arrives;               // at the latest
  int max_duration;
  int max_stops;
  int max_reloads;
  int start;
  int end;
  int actions;  // its row of the model's
  int index;
  int profile_index;

  ATOLL_HD bool allows(const Usage& usage) const {
    return usage.missing_roads == 0 && usage.stops <= max_stops && usage.reloads <= max_reloads &&
           usage.travel <= max_travel && usage.distance <= max_distance && usage.workload() <= max_workload;
  }
};

enum class Measure { kTravel, kDistance, kToll };

// A view, whose arrays are the host's or a device's.
struct Model {
  int stops;
  int places;  // the last is no place, for routes that start or end anywhere; its legs are 0
  int types;
  int profiles;
  int crews;  // the rows of the actions
  int dimensions;
  int breaks;  // the most that a vehicle takes
  Measure guide;
  bool is_timed;
  bool has_distances;
  bool has_tolls;
  bool has_pickups;
  bool has_reloads;
  bool has_releases;
  bool spreads_fixed_costs;

  const Node* nodes;            // by stop
  const Amount* amounts;        // [stop][dimension]
  const Value* stakes;          // by stop: what it is to leave it out
  const Action* actions;        // [row][stop]
  const std::uint8_t* allowed;  // [stop][type]
  const VehicleType* vehicle_types;
  const Gap* gaps;  // in lists that end with kNever
  const int* legs;

  // Whether a load is more than the sum of its route's deliveries, or a trip waits for them.
  ATOLL_HD bool follows_trips() const { return has_pickups || has_reloads || has_releases; }

  ATOLL_HD bool may_serve(const VehicleType& vehicle, int stop) const {
    return allowed[static_cast<std::size_t>(stop) * types + vehicle.index] != 0;
  }

  // What a job delivers in the first dimension.
  ATOLL_HD int bulk_of(int stop) const { return amounts[stop * dimensions].delivery; }

  // The cost of one unit of the guide.
  ATOLL_HD double guide_rate(const VehicleType& vehicle) const {
    if (guide == Measure::kTravel) return vehicle.tariff.per_travel * vehicle.pace;
    return guide == Measure::kDistance ? vehicle.tariff.per_distance : vehicle.tariff.per_toll;
  }

  ATOLL_HD const int* row(std::size_t table, int place) const {
    return legs + table + std::size_t{1} * place * places;
  }

  // The leg from a place to a node, and the work there.
  ATOLL_HD Usage usage_of_visit(const VehicleType& vehicle, int from, const Node& to) const {
    const int travel = paced(row(vehicle.profile.travel, from)[to.place], vehicle.pace);
    if (to.kind == Kind::kEnd) return usage_of_visit(vehicle, from, to, travel, 0);
    const Action action = actions[static_cast<std::size_t>(vehicle.actions) * stops + to.stop];
    return usage_of_visit(vehicle, from, to, travel,
                          std::min(action.service + (from == to.place ? 0 : action.setup), int{kNever}));
  }

  // Where its times are known.
  ATOLL_HD Usage usage_of_visit(const VehicleType& vehicle, int from, const Node& to, int travel,
                                int work) const {
    return {travel,
            has_distances ? row(vehicle.profile.distance, from)[to.place] : 0,
            has_tolls ? row(vehicle.profile.toll, from)[to.place] : 0,
            work,
            spreads_fixed_costs && to.kind == Kind::kJob ? bulk_of(to.stop) : 0,
            to.kind < Kind::kReload ? 1 : 0,
            to.kind == Kind::kReload ? 1 : 0,
            travel == kNever ? 1 : 0};
  }

  // The first time from this one on at which work may begin, or kNever.
  ATOLL_HD int earliest(const Windows& windows, int time) const {
    time = std::max(time, windows.opens);
    if (time > windows.gap.after) time = std::max(time, windows.gap.until);
    if (windows.more_gaps != 0) {
      ATOLL_NO_UNROLL
      for (const Gap* gap = gaps + windows.more_gaps; gap->after < std::min(time, int{kNever}); ++gap)
        time = std::max(time, gap->until);
    }
    return time <= windows.closes ? time : kNever;
  }

  // The last time up to this one, or -1.
  ATOLL_HD int latest(const Windows& windows, int time) const {
    time = std::min(time, windows.closes);
    if (windows.more_gaps != 0) {
      ATOLL_NO_UNROLL
      for (const Gap* gap = gaps + windows.more_gaps; gap->after < time; ++gap) {
        if (time < gap->until) time = gap->after;
      }
    }
    if (time < windows.gap.until) time = std::min(time, windows.gap.after);
    return time >= windows.opens ? time : -1;
  }

 private:
  // Rounded up, but for the error of the product.
  ATOLL_HD static int paced(int travel, double pace) {
    constexpr double kAlmostOne = 1 - 1e-6;
    if (pace == 1 || travel == kNever) return travel;
    return static_cast<int>(std::min(travel * pace + kAlmostOne, double{kNever}));
  }
};

}  // namespace Atoll::vrp::rich
