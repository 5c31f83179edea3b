// A routing problem with all that a real day has: unlike vehicles, shifts, breaks, skills, collections,
// shipments and reloads. Times, distances, loads and costs are each in any one unit. This header is
// installed, and so C++17.
#pragma once

#include <memory>
#include <string>

#include "vrp/instance.hpp"

namespace Atoll::vrp {

struct Day {
  static constexpr int kMaxStops = 10'000;
  static constexpr int kMaxVehicles = 100'000;
  static constexpr int kMaxDimensions = 8;
  static constexpr int kMaxBreaks = 4;
  static constexpr int kMaxPriority = 100;

  // Both ends belong to it.
  struct Window {
    double opens = 0;
    double closes = kUnlimited;
  };

  // The setup comes first, and is spared where the vehicle is at that place already.
  struct Work {
    double setup = 0;
    double service = 0;
  };

  // An *order* is a job, or a shipment: a pickup and, as the next stop, its delivery, which follows it on one
  // vehicle. A reload is a depot as a stop, which any number of routes may make.
  enum class Kind { kJob, kPickup, kDelivery, kReload };

  struct Stop {
    Kind kind = Kind::kJob;
    std::string name = {};  // for messages
    int place = 0;
    std::vector<Window> windows = {};  // work begins in one of them, if there are any
    Work work = {};
    std::vector<Work> work_by_crew = {};  // in place of that, for each crew from 1 on

    // A shipment has these on its pickup. Loads have a number for each dimension, or none.
    std::vector<double> delivery = {};  // aboard from the start of its trip
    std::vector<double> pickup = {};    // aboard until the end of its trip, or until the shipment's delivery
    double release = -kUnlimited;       // a job's trip cannot set out sooner
    std::vector<int> skills = {};       // that its vehicle needs
    int priority = 0;
    std::optional<double> prize = {};  // it may then be left out, at this cost
    bool is_locked = false;  // it keeps its vehicle in the initial routes, and its turn among the locked
  };

  // It may interrupt a leg.
  struct Break {
    std::vector<Window> windows = {};  // for its start
    double duration = 0;
  };

  // Of a vehicle that is used.
  struct Costs {
    double fixed = 0;
    double per_travel_time = 1;
    double per_distance = 0;
    double per_work_time = 0;
    double per_toll = 0;
  };

  struct Vehicle {
    std::string name = {};
    std::optional<int> start = {};  // a place; without one the route starts at its first stop
    std::optional<int> end = {};
    int profile = 0;
    int crew = 0;
    double speed = 1;                   // it divides the profile's travel times
    std::vector<double> capacity = {};  // by dimension
    std::vector<int> skills = {};
    Window shift = {};
    std::vector<Break> breaks = {};  // all are taken, in this order
    Costs costs = {};
    std::vector<int> depots = {};  // the reloads that it may make between two other stops
    double max_reloads = kUnlimited;
    double max_stops = kUnlimited;
    double max_travel_time = kUnlimited;
    double max_distance = kUnlimited;
    double max_duration = kUnlimited;  // from setting out to arriving
  };

  // A measure of the legs: the places' distances, rounded and then multiplied.
  struct Legs {
    std::shared_ptr<const geo::Places> places;
    LegRounding rounding = LegRounding::kNone;
    double factor = 1;
  };

  // How a kind of vehicle gets about. Tolls are any other cost of the legs.
  struct Profile {
    Legs travel_times;
    std::optional<Legs> distances = {};
    std::optional<Legs> tolls = {};
  };

  std::vector<Stop> stops;
  std::vector<Vehicle> vehicles;
  std::vector<Profile> profiles;
  int dimensions = 0;
  // Otherwise routes that leave out less priority are better, and then those that leave out fewer stops.
  bool must_serve_all = false;
};

// Why an order is on no route.
enum class Reason {
  kSkills,    // no vehicle has them
  kCapacity,  // no vehicle with its skills can hold it
  kNoRoad,
  kWindow,  // no such vehicle can reach it in time, even with nothing else to do
  kLimits,  // a trip to it alone would outlast every shift, or pass another limit
  kNoRoom,  // the vehicles that could serve it are full
  kNoTime,  // or else they are busy
  kPrize,   // it is not worth its cost
};

struct LeftOut {
  int stop;  // the order's first
  Reason reason;
};

struct DayPlan {
  Routes routes;  // the stops of each vehicle, with its reloads; they have been checked against the day
  std::vector<LeftOut> left_out;
  double cost = 0;              // with the prizes that are forgone
  double longest_workload = 0;  // of travel and work, on one route
};

}  // namespace Atoll::vrp
