// Atoll's solvers in memory: solve(data, options, observer) returns a result. docs/api.md is the manual.
//
// A call writes no file, prints nothing, installs no signal handler and leaves no state behind. Any number of
// threads may call at once.
#pragma once

#include "api/batch.hpp"
#include "api/custom.hpp"
#include "api/fusion.hpp"
#include "api/rank.hpp"
#include "api/rank_metrics.hpp"
#include "api/tsp.hpp"
