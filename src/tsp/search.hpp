// The search for one tour, for a client that has a Session of its own.
#pragma once

#include "all_options.hpp"
#include "engine/session.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

// As in TspResult.
struct Answer {
  Itinerary itinerary;
  std::optional<double> lower_bound;
  std::optional<double> gap;
};

// Collective. The spec comes from checked_spec() with these options. `on_new_best`, unless empty, is called
// as RunPlan's is.
Answer search_tour(const TourSpec& spec, Options& options, Session& session,
                   const std::function<void(const Itinerary&)>& on_new_best = {});

}  // namespace Atoll::tsp
