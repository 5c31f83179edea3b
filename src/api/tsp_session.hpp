// Tours, for a client that has a Session of its own.
#pragma once

#include <functional>

#include "api/session.hpp"
#include "api/tsp.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll {

// Checks the instance and the route's options against each other. The instance must outlive the route.
tsp::Route make_route(const tsp::Instance& instance, const Options& options);

// Throws OptionError unless the tour is empty or is one that the route allows.
void check_warm_start(const tsp::Route& route, const tsp::Tour& tour);

// The route must come from the same options. `on_new_best`, unless empty, is called as RunPlan's is.
TspResult solve(const tsp::Route& route, const Options& options, Session& session,
                const std::function<void(const tsp::Itinerary&)>& on_new_best = {});

}  // namespace Atoll
