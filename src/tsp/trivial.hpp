// Problems that need no evolution: a handful of cities, or cities on one line.
#pragma once

#include <memory>
#include <optional>

#include "engine/strategy.hpp"
#include "tsp/route.hpp"

namespace Atoll::tsp {

// An optimal tour, if it can be found without a search.
std::optional<Tour> trivial_tour(const Route& route);

// A strategy that has converged on the tour from the outset. A genome is a Tour's bytes.
std::unique_ptr<Strategy> make_solved(const Route& route, const Tour& tour);

}  // namespace Atoll::tsp
