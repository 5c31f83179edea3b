// CMA-ES with restarts, for bounded real variables. Each island adapts a distribution of its own.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <vector>

#include "engine/evolution/early_stopping.hpp"
#include "engine/evolution/interval.hpp"
#include "engine/evolution/islands.hpp"

namespace Atoll {

// Memory grows with the square of the dimension, and the time of a generation with its cube.
inline constexpr int kMaxCmaDimension = 500;

// Computes the costs of `count` points, which lie one after another in host memory, and blocks. A point's
// cost must not depend on its place among them.
using PointScorer = std::function<void(const double* points, int count, Cost* costs)>;

struct CmaProblem {
  std::vector<Interval> bounds;
  std::vector<double> start;  // a point to search from, or empty
  double unit = 1;            // as for a Search
  // Points that have no meaningful cost, such as those that score NaN, have at least this one.
  Cost invalid_cost = std::numeric_limits<Cost>::max();
  Cost min_improvement = 1;  // smaller gains do not put off a restart

  // Called once without GPUs, and otherwise for each worker. Both it and the scorer are then called with the
  // worker's GPU current.
  std::function<PointScorer()> make_scorer;

  // If set, it is called once, with the rank's first GPU current. An island's answer is then the point that
  // has done best by this scorer, and has that cost; otherwise it is the best point that was sampled. It may
  // be given points that were not sampled.
  std::function<PointScorer()> make_validator = {};
  EarlyStopping early_stopping = {};
};

// An individual's genome is its point, as doubles.
std::unique_ptr<IslandSearch> make_cma_es(const IslandContext& context, CmaProblem problem);

}  // namespace Atoll
