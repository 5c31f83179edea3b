// Atoll's solvers in memory: solve(data, options, observer) returns a result. docs/reference/api.md is the
// manual.
//
// A call writes no file, prints nothing, installs no signal handler and leaves no state behind. Any number of
// threads may call at once.
#pragma once

#include "custom/black_box.hpp"
#include "custom/solve.hpp"
#include "rank/api.hpp"
#include "tsp/api.hpp"
#include "vrp/api.hpp"
