// A place's neighbours for a local search: the nearest in each quadrant or octant round it, which lead out of
// clusters, and the nearest overall.
#pragma once

#include <span>
#include <vector>

#include "geo/kd_tree.hpp"
#include "kernels/common/metric.hpp"

namespace Atoll::geo {

// The metric must have points.
inline Position position_of(const Metric& metric, int place) {
  return {metric.points[place].x, metric.points[place].y,
          metric.heights != nullptr ? metric.heights[place] : 0};
}

// Serves one thread.
class NeighbourFinder {
 public:
  // The tree holds the metric's points. Both must outlive the finder.
  NeighbourFinder(const Metric& metric, const KdTree& tree) : metric_(metric), tree_(tree) {}

  // Returns up to `count` distinct sites: `per_quadrant` of each quadrant, or one of each octant; then
  // `extra`, unless it is negative; then the nearest. The list lasts until the next call.
  std::span<const int> find(int site, int count, int per_quadrant, int extra = -1);

 private:
  const Metric& metric_;
  const KdTree& tree_;
  std::vector<KdTree::Match> nearest_;
  std::vector<KdTree::Match> nearest_in_orthant_;
  std::vector<int> chosen_;
};

}  // namespace Atoll::geo
