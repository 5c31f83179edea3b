// A k-d tree that can confine a search to a box, which finding the nearest points of a quadrant needs. Its
// answers depend on the points alone, not on the standard library.
#pragma once

#include <array>
#include <limits>
#include <vector>

namespace Atoll::tsp {

using Position = std::array<double, 3>;

struct Box {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Position low{-kFar, -kFar, -kFar};
  Position high{kFar, kFar, kFar};
};

class KdTree {
 public:
  struct Site {
    Position position;
    int original;  // its index among the given points
  };
  struct Found {
    double square;  // of the distance
    int site;
  };

  explicit KdTree(const std::vector<Position>& points);

  // In the order of the leaves, so that close numbers are mostly close in space.
  const std::vector<Site>& sites() const { return sites_; }

  // Up to `count` other sites within the box, nearest first.
  void nearest(int site, const Box& within, int count, std::vector<Found>& found) const;

 private:
  struct Search;
  void build(int node, int begin, int end);
  void visit(Search& search, int node, int begin, int end) const;

  std::vector<Site> sites_;
  std::vector<Box> boxes_;  // node k has the children 2k and 2k + 1, which halve its sites
};

}  // namespace Atoll::tsp
