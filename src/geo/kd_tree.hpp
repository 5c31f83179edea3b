// A k-d tree that can confine a search to a box, which finding the nearest points of a quadrant needs. Its
// answers depend on the points alone, not on the standard library.
#pragma once

#include <algorithm>
#include <array>
#include <limits>
#include <vector>

namespace Atoll::geo {

using Position = std::array<double, 3>;

// Closed, and unbounded by default.
struct Box {
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();
  Position low{-kInfinity, -kInfinity, -kInfinity};
  Position high{kInfinity, kInfinity, kInfinity};

  void extend_to(const Position& point) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }

  // Of equals, the lowest.
  int widest_axis() const {
    int widest = 0;
    for (int axis = 1; axis < 3; ++axis) {
      if (high[axis] - low[axis] > high[widest] - low[widest]) widest = axis;
    }
    return widest;
  }
};

class KdTree {
 public:
  // A point of the tree. Its number is its index in sites().
  struct Site {
    Position position;
    int original;  // its index among the given points
  };
  struct Match {
    double squared_distance;
    int site;
  };

  // There must be at least one point.
  explicit KdTree(const std::vector<Position>& points);

  // In the order of the leaves, so that close numbers are mostly close in space.
  const std::vector<Site>& sites() const { return sites_; }

  // Sets `matches` to the `count` other sites within the box that are nearest to `site`, nearest first, or to
  // all of them if there are fewer.
  void nearest(int site, const Box& within, int count, std::vector<Match>& matches) const;

 private:
  struct Search;
  void build(int node, int begin, int end);
  void visit(Search& search, int node, int begin, int end) const;

  std::vector<Site> sites_;
  // The bounding box of each node. The root is 1, and node k has the children 2k and 2k + 1, which halve its
  // sites.
  std::vector<Box> boxes_;
};

}  // namespace Atoll::geo
