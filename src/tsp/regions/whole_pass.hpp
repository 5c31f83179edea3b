// Passes over the whole tour, for matrices and for tours that are small enough. They take steps, and one that
// is cut short keeps those that it has taken.
#pragma once

#include <memory>

#include "tsp/regions/pass_run.hpp"
#include "tsp/regions/whole_graphs.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// Chained Lin-Kernighan on one thread, of every rank alike. A step is a number of kicks. The graphs must
// outlive the pass.
std::unique_ptr<PassRun> search_whole_tour(WholeGraphs& graphs, const Cycle& cycle, PassSettings pass);

// One population on all workers, which the tour so far joins as RunSpec::immigrant says. A step is a
// generation. The first three arguments must outlive the pass.
std::unique_ptr<PassRun> evolve_whole_tour(const Context& context, const TourSpec& spec, const Cycle& cycle,
                                           PassSettings pass);

}  // namespace Atoll::tsp
