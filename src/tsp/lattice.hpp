// Cities on a lattice, as on circuit boards and chips, have countless tours of equal length. EAX stalls among
// them, a few edges short of the optimum.
#pragma once

#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp {

// Whether many cities have three nearest neighbours at the same distance. The metric must have points.
bool lies_on_lattice(const Metric& metric, int threads);

}  // namespace Atoll::tsp
