// The search for a tour, once its route and its warm start have passed their checks.
#pragma once

#include <cstdint>
#include <functional>

#include "api/session.hpp"
#include "api/tsp.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll {

// Unless empty, it is called as RunPlan::on_new_best is.
using OnNewBest = std::function<void(const tsp::Itinerary&)>;

// Searches the route as it is. The fingerprint is that of the user's data.
TspResult search_tour(const tsp::Route& route, std::uint64_t fingerprint, const Options& options,
                      Session& session, const OnNewBest& on_new_best);

// Searches the route's distinct places, and returns a tour of all its cities.
TspResult search_places(const tsp::Route& route, const Options& options, Session& session,
                        const OnNewBest& on_new_best);

}  // namespace Atoll
