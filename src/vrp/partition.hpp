// Cuts a solution into regions that can be changed independently, and joins them again.
//
// A long route is first cut into pieces at a few anchors: customers that stay where they are. The pieces
// share the route's spare capacity, and each anchor gets a fixed time. So any routes that keep their regions'
// limits make a solution.
#pragma once

#include <span>

#include "kernels/common/random.hpp"
#include "vrp/solution.hpp"

namespace Atoll::vrp {

// About how many regions a solution has.
int usual_regions(const Solution& solution);

class Partition {
 public:
  Partition() = default;
  // Regions get empty routes as far as the fleet has vehicles to spare, and surplus routes if it has too few.
  Partition(const Prepared& prepared, const Solution& solution, int fleet, Random random);

  int regions() const { return static_cast<int>(groups_.size()); }

  // Takes the same solution.
  void describe(const Solution& solution, std::span<Region> regions) const;
  // Of those regions, whose successors may have been changed. Some routes may be empty.
  Routes join(std::span<const Region> regions) const;

 private:
  // The customers of a route from `begin` up to `end`. One of no route is a spare vehicle.
  struct Piece {
    int route;
    int begin;
    int end;
    RouteLimits limits;
    bool is_surplus = false;

    int positions() const { return end - begin + 1; }
  };
  static constexpr int kSpare = -1;

  void cut_route(const Prepared& prepared, const Route& route, int index, int longest, Random& random);
  void group(const Prepared& prepared, const Solution& solution, std::span<int> pieces, Random& random);
  void add_spares(const Prepared& prepared, int vehicles, Random& random);

  std::vector<Piece> pieces_;             // route after route, in order
  std::vector<std::vector<int>> groups_;  // each region's pieces, with the surplus ones first
};

}  // namespace Atoll::vrp
