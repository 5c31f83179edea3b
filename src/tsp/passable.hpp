// Tours that avoid a matrix's missing roads. Where few roads exist, a search for short tours may never meet
// one.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// Whether some city lacks half of its roads in or out. Otherwise passable tours abound (Dirac's theorem).
bool lacks_many_roads(const Instance& instance);

// A tour that the spec allows, and whose legs are all roads or fixed edges. The instance must be a matrix.
// Returns nothing where find_hamiltonian_cycle() does.
std::optional<Tour> find_passable_tour(const TourSpec& spec, std::uint64_t seed,
                                       const std::function<bool()>& interrupted);

}  // namespace Atoll::tsp
