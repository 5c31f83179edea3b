// A day's routes in the search, with their figures.
#pragma once

#include "support/bytes.hpp"
#include "vrp/rich/prepare.hpp"

namespace Atoll::vrp::rich {

// Less is better.
struct Standing {
  Cost loss;
  Cost aim;  // the vehicles or the longest workload, if the objective is one of those
  Cost cost;

  auto operator<=>(const Standing&) const = default;
};

Usage usage_of(const Prepared& prepared, int vehicle, const Route& route);

struct Solution {
  Solution() = default;
  Solution(const Prepared& prepared, Routes by_vehicle);

  Routes routes;
  std::vector<Prepared::Order> left_out;
  Standing standing{};
  int vehicles = 0;  // in use
  int visits = 0;    // with the reloads
};

// The share of the visits that have another successor in the other solution.
double difference(const Prepared& prepared, const Solution& one, const Solution& other);

// For each vehicle in use: its index, the length of its route, and the stops.
Bytes to_bytes(const Solution& solution);
// Throws RunError unless the bytes hold routes that keep the limits.
Solution solution_from(ByteView bytes, const Prepared& prepared);

}  // namespace Atoll::vrp::rich
