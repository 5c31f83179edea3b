#include "geo/neighbours.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace Atoll::geo {
namespace {

constexpr int kMaxOrthants = 8;

// Those that divide the space round a place into orthants. A sphere is nearly flat there, so the axis that is
// closest to its normal is left out.
std::span<const int> axes_at(const Position& origin, const Metric& metric) {
  static constexpr std::array kAxes{0, 1, 2, 0};
  if (metric.norm != Norm::kSphere) return std::span(kAxes).first(metric.heights != nullptr ? 3 : 2);
  const auto normal =
      std::ranges::max_element(origin, {}, [](double value) { return std::abs(value); }) - origin.begin();
  return std::span(kAxes).subspan((normal + 1) % 3, 2);
}

// An orthant's number has a bit for each axis, which is set on the side of the greater coordinates.
int orthant_of(const Position& point, const Position& origin, std::span<const int> axes) {
  int orthant = 0;
  for (int bit = 0; bit < std::ssize(axes); ++bit)
    orthant |= int{point[axes[bit]] >= origin[axes[bit]]} << bit;
  return orthant;
}

Box box_of(int orthant, const Position& origin, std::span<const int> axes) {
  Box box;
  for (int bit = 0; bit < std::ssize(axes); ++bit) {
    const int axis = axes[bit];
    if (((orthant >> bit) & 1) != 0) {
      box.low[axis] = origin[axis];
    } else {
      box.high[axis] = std::nextafter(origin[axis], -Box::kInfinity);
    }
  }
  return box;
}

}  // namespace

std::span<const int> NeighbourFinder::find(int site, int count, int per_quadrant, int extra) {
  const Position& origin = tree_.sites()[site].position;
  const std::span<const int> axes = axes_at(origin, metric_);
  const int quota = axes.size() == 2 ? per_quadrant : 1;
  chosen_.clear();
  const auto choose = [&](int other) {
    if (std::ssize(chosen_) < count && std::ranges::count(chosen_, other) == 0) chosen_.push_back(other);
  };
  tree_.nearest(site, Box(), count, nearest_);

  // The nearest places fill most orthants' quotas. Only the other orthants need searches of their own.
  std::array<int, kMaxOrthants> counts{};
  for (const KdTree::Match& match : nearest_) {
    if (counts[orthant_of(tree_.sites()[match.site].position, origin, axes)]++ < quota) choose(match.site);
  }
  for (int orthant = 0; orthant < 1 << axes.size(); ++orthant) {
    if (counts[orthant] >= quota) continue;
    tree_.nearest(site, box_of(orthant, origin, axes), quota, nearest_in_orthant_);
    for (const KdTree::Match& match : nearest_in_orthant_) choose(match.site);
  }
  if (extra >= 0) choose(extra);
  for (const KdTree::Match& match : nearest_) choose(match.site);
  return chosen_;
}

}  // namespace Atoll::geo
