// Problems that need no evolution: a handful of cities, or cities on one line.
#pragma once

#include <memory>
#include <optional>

#include "engine/search.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// An optimal tour, if it can be found without a search.
std::optional<Tour> trivial_tour(const TourSpec& spec);

// A search that has converged on the tour from the outset. A genome is a Tour's bytes.
std::unique_ptr<Search> make_solved(const Communicator& ranks, const TourSpec& spec, const Tour& tour);

}  // namespace Atoll::tsp
