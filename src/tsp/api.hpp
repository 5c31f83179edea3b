// All that atoll_solver.hpp offers for tours.
#pragma once

#include "tsp/batch/solve.hpp"
#include "tsp/solve.hpp"
