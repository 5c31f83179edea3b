// Closed tours as a problem for the generational GA: order crossover, inversion, and tour length as the cost.
#pragma once

#include <memory>

#include "engine/evolution/ga_problem.hpp"
#include "engine/evolution/permutation.hpp"
#include "tsp/instance.hpp"

namespace Atoll::tsp {

// The metric's arrays must outlive the problem. A warm start, unless empty, becomes the first individual.
std::unique_ptr<AnyGaProblem> make_classic_problem(const Metric& metric, const PermutationRates& rates,
                                                   const Tour& warm_start);

// The tour in a genome of that problem.
Tour decode_genome(const std::byte* genome, int cities);

}  // namespace Atoll::tsp
