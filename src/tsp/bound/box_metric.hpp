// Lower bounds on the cost of an edge between two boxes.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "geo/kd_tree.hpp"
#include "kernels/tsp/metric.hpp"

namespace Atoll::tsp::bound {

// The metric itself measures and rounds the gap between the boxes. Each of its operations is monotonic, in
// floating point too, so no pair of points in them costs less.
class BoxMetric {
 public:
  explicit BoxMetric(const Metric& metric) : metric_(metric), on_sphere_(metric.norm == Norm::kSphere) {
    metric_.points = points_.data();
    if (metric.heights != nullptr) metric_.heights = heights_.data();
    if (on_sphere_) metric_.norm = Norm::kManhattan;  // which only has to round an arc
  }
  BoxMetric(const BoxMetric&) = delete;
  BoxMetric& operator=(const BoxMetric&) = delete;

  Cost least_cost(const geo::Box& one, const geo::Box& other) {
    geo::Position gap;
    for (int axis = 0; axis < 3; ++axis) {
      gap[axis] = std::max(std::max(one.low[axis] - other.high[axis], other.low[axis] - one.high[axis]), 0.0);
    }
    if (on_sphere_) gap = {least_arc(gap), 0, 0};
    points_[1] = {gap[0], gap[1]};
    heights_[1] = gap[2];
    return metric_(0, 1);
  }

 private:
  // Unit vectors and angle_of are accurate to a few units in the last place, and this is a hundred of them.
  static constexpr double kSphereError = 2e-14;

  double least_arc(const geo::Position& chord) const {
    const double sine = std::sqrt(chord[0] * chord[0] + chord[1] * chord[1] + chord[2] * chord[2]) / 2;
    const double cosine = std::sqrt(std::max(1 - sine * sine, 0.0) + kSphereError);
    return 2 * metric_.radius * geo::angle_of(sine, cosine) * (1 - kSphereError);
  }

  Metric metric_;  // of the origin and one other point
  bool on_sphere_;
  std::array<Point, 2> points_{};
  std::array<double, 2> heights_{};
};

}  // namespace Atoll::tsp::bound
