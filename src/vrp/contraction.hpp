// Makes a region of some routes, and routes of the region again. If they have more customers than a region
// holds, those near one of them are kept. Each run of the others is hidden in a locked leg between two kept
// customers, which take on its load and its times.
#pragma once

#include <span>

#include "vrp/prepare.hpp"

namespace Atoll::vrp {

// A route, or a part of one between two places that stay where they are.
struct Piece {
  std::span<const int> customers;
  int before;
  int after;
  RouteLimits limits;
  bool is_surplus = false;

  int positions() const { return static_cast<int>(customers.size()) + 1; }
};

class Contraction {
 public:
  Contraction() = default;
  // The surplus pieces must come first, and the customers must outlive it. Those near `centre` are kept.
  Contraction(const Prepared& prepared, std::span<const Piece> pieces, int centre, Region& region);

  // The customers of one of the region's routes, with other successors.
  Route expand(const Region& region, const Successors& successors, int route) const;

 private:
  // Those between a pinned customer and the node that followed it.
  struct Hidden {
    int next = -1;
    std::span<const int> customers;
  };

  std::vector<Hidden> hidden_;  // by pinned customer
};

}  // namespace Atoll::vrp
