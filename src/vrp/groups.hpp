// Divides a solution into groups of neighbouring routes.
//
// A very long route is first cut into pieces at a few anchors: customers that stay where they are. The pieces
// share the route's spare capacity, and each anchor gets a fixed time. So any pieces that keep their own
// limits make a solution.
#pragma once

#include "kernels/vrp/draws.hpp"
#include "vrp/contraction.hpp"
#include "vrp/solution.hpp"

namespace Atoll::vrp {

// With fewer than kMaxRoutes, a group leaves room for the routes that its region may add.
inline constexpr int kMaxPiecesInGroup = 80;

// How many groups a solution has, unless that is adapted to the trials.
double usual_groups(const Solution& solution);

// Whether its routes are so long that a region holds under two thirds of a group's customers.
bool has_long_routes(const Solution& solution);

Piece whole_route(const Prepared& prepared, std::span<const int> customers);

// Appends the route's pieces, in order.
void cut_route(const Prepared& prepared, const Route& route, Random& random, std::vector<Piece>& pieces);

// The indices of each group's pieces. There are as many groups as wanted, if the pieces allow.
std::vector<std::vector<int>> group_pieces(const geo::Metric& metric, std::span<const Piece> pieces,
                                           int wanted, Random& random, int threads);

}  // namespace Atoll::vrp
