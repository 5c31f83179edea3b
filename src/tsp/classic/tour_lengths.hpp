// Tour lengths on the CPU, for the generational GA.
#pragma once

#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

// The tour must repeat its first city after its last. Gene is std::uint16_t or std::uint32_t.
template <class Gene>
Cost tour_length(const Metric& metric, const Gene* tour);

}  // namespace Atoll::tsp
