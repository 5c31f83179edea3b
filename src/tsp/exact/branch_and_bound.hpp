// Optimal tours of one-way problems, by branch and bound on the assignment problem, after Carpaneto and Toth.
//
// Where the way back says little of the way there, the cheapest assignment has a few long cycles and is
// almost as long as the best tour. A proof then costs far less than evolution. Where distances are nearly
// symmetric, it falls into pairs of cities, and no proof is in reach.
#pragma once

#include <optional>

#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// An optimal tour, if the distances are one-way and a short search proves one. The search is limited by its
// work and not by time, so the outcome depends on the spec alone.
std::optional<Tour> proven_tour(const TourSpec& spec);

}  // namespace Atoll::tsp
