#include "tsp/regions/cells.hpp"

#include <algorithm>

namespace Atoll::tsp {
namespace {

// A cut leaves at least this share of the cells on each side. Always halving would put a border through the
// centre in every pass.
constexpr double kMinShare = 0.3;

// The rotation of a random quaternion, times its squared norm. That needs no sine, whose last bit would
// depend on the maths library.
std::array<geo::Position, 3> random_frame(bool is_plane, Random& random) {
  const auto draw = [&] { return random.unit() - 0.5 + 0x1p-25; };  // never 0
  const double w = draw();
  const double z = draw();
  const double x = is_plane ? 0 : draw();
  const double y = is_plane ? 0 : draw();
  return {{{w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)},
           {2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)},
           {2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z}}};
}

}  // namespace

Cells::Cells(std::vector<geo::Position> sample, int count, bool is_plane, Random random)
    : frame_(random_frame(is_plane, random)), cuts_(count) {
  for (geo::Position& point : sample) point = rotated(point);
  root_ = divide(sample, 0, count, random);
}

geo::Position Cells::rotated(const geo::Position& point) const {
  geo::Position result{};
  for (int axis = 0; axis < 3; ++axis)
    result[axis] = frame_[axis][0] * point[0] + frame_[axis][1] * point[1] + frame_[axis][2] * point[2];
  return result;
}

int Cells::divide(std::span<geo::Position> points, int first_cell, int cells, Random& random) {
  if (cells == 1 || points.empty()) return ~first_cell;
  const double share = kMinShare + (1 - 2 * kMinShare) * random.unit();
  const int lower_cells = std::clamp(static_cast<int>(share * (cells + 1)), 1, cells - 1);
  geo::Box box{points[0], points[0]};
  for (const geo::Position& point : points) box.extend_to(point);
  const int axis = box.widest_axis();
  const auto nth = points.begin() + std::ssize(points) * lower_cells / cells;
  std::ranges::nth_element(points, nth, {}, [&](const geo::Position& point) { return point[axis]; });
  const double threshold = (*nth)[axis];
  // Ties all go up, so that the parts do not depend on the sorting algorithm.
  const auto upper = std::partition(points.begin(), nth,
                                    [&](const geo::Position& point) { return point[axis] < threshold; });

  const int index = first_cell + lower_cells;
  cuts_[index] = {axis, threshold, divide({points.begin(), upper}, first_cell, lower_cells, random),
                  divide({upper, points.end()}, index, cells - lower_cells, random)};
  return index;
}

int Cells::cell_of(const geo::Position& point) const {
  const geo::Position turned = rotated(point);
  int next = root_;
  while (next >= 0) {
    const Cut& cut = cuts_[next];
    next = turned[cut.axis] < cut.threshold ? cut.lower : cut.upper;
  }
  return ~next;
}

}  // namespace Atoll::tsp
