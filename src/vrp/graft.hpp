// Grafting, a crossover within one region, after Nagata and Kobayashi's selective route exchange. Some
// neighbouring routes of a donor are added, as far as their customers are the region's, and those customers
// leave the region's own routes. Annealing then has to mend what is left of those.
#pragma once

#include "kernels/vrp/draws.hpp"
#include "vrp/contraction.hpp"
#include "vrp/solution.hpp"

namespace Atoll::vrp {

struct Graft {
  Routes remains;  // of each piece
  Routes added;
  Cost change;  // in the cost
  int centre;   // a customer among those of the added routes
};

class Donor {
 public:
  // The solution must outlive it.
  Donor(const Prepared& prepared, const Solution& solution);

  // The pieces must be whole routes. Gives nothing if the donor has no other routes to offer there.
  std::optional<Graft> graft(std::span<const Piece> pieces, int most_routes, Draws draws) const;

 private:
  // Its routes that lie mostly among the pieces' customers and are none of the pieces, without the others.
  Routes routes_within(std::span<const Piece> pieces) const;

  struct Place {
    int route;
    int index;  // on it

    auto operator<=>(const Place&) const = default;
  };

  const Prepared& prepared_;
  const Solution& solution_;
  std::vector<Place> places_;  // by customer
};

}  // namespace Atoll::vrp
