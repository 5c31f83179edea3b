// All that atoll_solver.hpp offers for ranking.
#pragma once

#include "rank/fusion/solve.hpp"
#include "rank/measure.hpp"
#include "rank/solve.hpp"
