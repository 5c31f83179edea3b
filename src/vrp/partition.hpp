// Cuts a solution into regions that can be changed independently, and joins them again. A region is made of a
// group of neighbouring routes. It may make an attempt: a change for the worse, which stands only if
// annealing then makes it one for the better.
#pragma once

#include <optional>

#include "vrp/graft.hpp"

namespace Atoll::vrp {

struct Cutting {
  // Regions get empty routes as far as it has vehicles to spare, and surplus routes if it has too few.
  int fleet;
  // The number of regions is adapted to them if it is near.
  int trials = 1;
  // Of a region's attempt to do without a route whose load the others have room for.
  double chance_to_dissolve = 0;
  // If there is one, the other regions attempt a graft from it.
  const Solution* donor = nullptr;
};

class Partition {
 public:
  Partition() = default;
  // The solution must stay as it is until it is joined.
  Partition(const Prepared& prepared, const Solution& solution, const Cutting& cutting, Random random,
            int threads);

  int regions() const { return static_cast<int>(groups_.size()); }

  void describe(int model, std::span<Region> regions, int threads);
  // Of those regions. One without an outcome stays as it was. Some routes may be empty.
  Routes join(std::span<const Region> regions, std::span<const std::optional<Outcome>> outcomes,
              int threads) const;

 private:
  struct Group {
    std::vector<int> indices;   // of its pieces
    std::vector<Piece> routes;  // of its region: one for each of those, and then new ones; surplus ones first
    std::uint32_t seed;
    std::optional<Graft> graft = {};
    std::optional<Cost> attempt = {};  // what that has cost, with the tolls
    Contraction contraction = {};
  };

  void attempt_to_dissolve(Group& group, Random& random) const;
  void attempt_grafts(const Solution& donor, int& spare_vehicles, int threads);
  void add_spares(int vehicles, Random& random);

  const Prepared* prepared_ = nullptr;
  std::vector<Piece> pieces_;  // route after route, in order
  std::vector<Group> groups_;
};

}  // namespace Atoll::vrp
