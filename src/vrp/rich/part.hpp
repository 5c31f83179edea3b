// A part of a solution, and the region that stands for it in the kernels.
#pragma once

#include <span>

#include "vrp/rich/prepare.hpp"

namespace Atoll::vrp::rich {

struct Part {
  std::vector<int> vehicles;  // in use or idle
  std::vector<int> orders;    // on none of their routes
  std::vector<int> spare_reloads = {};
  // The vehicle that the part attempts to do without. Its orders are among the others.
  std::optional<int> dissolved = {};
};

// Appends the region's entries. `routes` has the route of each of the part's vehicles.
Region describe(const Prepared& prepared, const Part& part, std::span<const Route* const> routes,
                std::vector<Entry>& entries);

// In the same order, after a trial.
Routes routes_of(const Region& region, const Entry* entries, const std::uint16_t* successors);

// Whether the search would let a vehicle drive a route, whose stops must be there and, but for reloads,
// distinct.
class RouteTester {
 public:
  explicit RouteTester(const Prepared& prepared) : prepared_(prepared) {}
  bool operator()(int vehicle, const Route& route);

 private:
  // What the kernels take for granted.
  bool is_well_formed(int vehicle, const Route& route) const;

  const Prepared& prepared_;
  std::vector<Entry> entries_;
  std::vector<char> memory_;
};

}  // namespace Atoll::vrp::rich
