#include "tsp/graph/kd_tree.hpp"

#include <algorithm>
#include <bit>

namespace Atoll::tsp {
namespace {

constexpr int kLeafSize = 12;

}  // namespace

struct KdTree::Search {
  int site;
  Position from;
  const Box& within;
  int count;
  std::vector<Found>& found;
  double bound = Box::kFar;  // what a site must beat

  // To the part of a box that is searched; infinite if there is none.
  double square_to(const Position& lowest, const Position& highest) const {
    double square = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double low = std::max(lowest[axis], within.low[axis]);
      const double high = std::min(highest[axis], within.high[axis]);
      if (low > high) return Box::kFar;
      const double gap = std::max(std::max(low - from[axis], from[axis] - high), 0.0);
      square += gap * gap;
    }
    return square;
  }

  void keep(Found candidate) {
    if (std::ssize(found) < count) found.push_back(candidate);
    auto place = found.end() - 1;
    for (; place != found.begin() && candidate.square < place[-1].square; --place) *place = place[-1];
    *place = candidate;
    if (std::ssize(found) == count) bound = found.back().square;
  }
};

KdTree::KdTree(const std::vector<Position>& points)
    : boxes_(2 * std::bit_ceil(points.size() / kLeafSize + 1)) {
  sites_.reserve(points.size());
  for (const Position& point : points) sites_.push_back({point, static_cast<int>(sites_.size())});
  build(1, 0, static_cast<int>(points.size()));
}

void KdTree::build(int node, int begin, int end) {
  Box box{sites_[begin].position, sites_[begin].position};
  for (int site = begin; site < end; ++site) {
    for (int axis = 0; axis < 3; ++axis) {
      box.low[axis] = std::min(box.low[axis], sites_[site].position[axis]);
      box.high[axis] = std::max(box.high[axis], sites_[site].position[axis]);
    }
  }
  boxes_[node] = box;
  int widest = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (box.high[axis] - box.low[axis] > box.high[widest] - box.low[widest]) widest = axis;
  }
  const auto before = [widest](const Site& one, const Site& other) {
    if (one.position[widest] != other.position[widest]) return one.position[widest] < other.position[widest];
    return one.position != other.position ? one.position < other.position : one.original < other.original;
  };
  if (end - begin <= kLeafSize) return std::sort(sites_.begin() + begin, sites_.begin() + end, before);
  const int middle = (begin + end) / 2;
  std::nth_element(sites_.begin() + begin, sites_.begin() + middle, sites_.begin() + end, before);
  build(2 * node, begin, middle);
  build(2 * node + 1, middle, end);
}

void KdTree::nearest(int site, const Box& within, int count, std::vector<Found>& found) const {
  found.clear();
  Search search{site, sites_[site].position, within, count, found};
  visit(search, 1, 0, static_cast<int>(sites_.size()));
}

void KdTree::visit(Search& search, int node, int begin, int end) const {
  if (end - begin <= kLeafSize) {
    for (int site = begin; site < end; ++site) {
      const double square = search.square_to(sites_[site].position, sites_[site].position);
      if (square < search.bound && site != search.site) search.keep({square, site});
    }
    return;
  }
  const int middle = (begin + end) / 2;
  const double to_first = search.square_to(boxes_[2 * node].low, boxes_[2 * node].high);
  const double to_second = search.square_to(boxes_[2 * node + 1].low, boxes_[2 * node + 1].high);
  // On a tie the site's own half goes first, so that equal points do not all choose the same few.
  const bool in_order = to_first < to_second || (to_first == to_second && search.site < middle);
  if (in_order && to_first < search.bound) visit(search, 2 * node, begin, middle);
  if (to_second < search.bound) visit(search, 2 * node + 1, middle, end);
  if (!in_order && to_first < search.bound) visit(search, 2 * node, begin, middle);
}

}  // namespace Atoll::tsp
