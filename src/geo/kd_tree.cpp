#include "geo/kd_tree.hpp"

#include <algorithm>
#include <bit>

namespace Atoll::geo {
namespace {

// The most sites in a leaf. It determines the numbering of the places, and so every seeded result.
constexpr int kLeafSize = 12;

}  // namespace

// The state of one call of `nearest`.
struct KdTree::Search {
  int site;
  Position from;
  const Box& within;
  int count;
  std::vector<Match>& matches;
  double bound = Box::kInfinity;  // a match has a smaller squared distance than this

  // To the intersection of a box with `within`; infinite if that is empty.
  double squared_distance_to(const Position& lowest, const Position& highest) const {
    double square = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double low = std::max(lowest[axis], within.low[axis]);
      const double high = std::min(highest[axis], within.high[axis]);
      if (low > high) return Box::kInfinity;
      const double gap = std::max(std::max(low - from[axis], from[axis] - high), 0.0);
      square += gap * gap;
    }
    return square;
  }

  // Inserts in order, and drops the farthest match if there are too many.
  void insert(Match candidate) {
    if (std::ssize(matches) < count) matches.push_back(candidate);
    auto slot = matches.end() - 1;
    while (slot != matches.begin() && candidate.squared_distance < slot[-1].squared_distance) {
      *slot = slot[-1];
      --slot;
    }
    *slot = candidate;
    if (std::ssize(matches) == count) bound = matches.back().squared_distance;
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
  for (int site = begin; site < end; ++site) box.extend_to(sites_[site].position);
  boxes_[node] = box;
  const int widest = box.widest_axis();
  // A total order, so that the result does not depend on the sorting algorithm.
  const auto before = [widest](const Site& one, const Site& other) {
    if (one.position[widest] != other.position[widest]) return one.position[widest] < other.position[widest];
    return one.position != other.position ? one.position < other.position : one.original < other.original;
  };
  if (end - begin <= kLeafSize) {
    std::sort(sites_.begin() + begin, sites_.begin() + end, before);
    return;
  }
  const int middle = (begin + end) / 2;
  std::nth_element(sites_.begin() + begin, sites_.begin() + middle, sites_.begin() + end, before);
  build(2 * node, begin, middle);
  build(2 * node + 1, middle, end);
}

void KdTree::nearest(int site, const Box& within, int count, std::vector<Match>& matches) const {
  matches.clear();
  Search search{site, sites_[site].position, within, count, matches};
  visit(search, 1, 0, static_cast<int>(sites_.size()));
}

void KdTree::visit(Search& search, int node, int begin, int end) const {
  if (end - begin <= kLeafSize) {
    for (int site = begin; site < end; ++site) {
      const double square = search.squared_distance_to(sites_[site].position, sites_[site].position);
      if (square < search.bound && site != search.site) search.insert({square, site});
    }
    return;
  }
  const int middle = (begin + end) / 2;
  const double to_first = search.squared_distance_to(boxes_[2 * node].low, boxes_[2 * node].high);
  const double to_second = search.squared_distance_to(boxes_[2 * node + 1].low, boxes_[2 * node + 1].high);
  // On a tie the site's own half goes first, so that equal points do not all choose the same few.
  const bool in_order = to_first < to_second || (to_first == to_second && search.site < middle);
  if (in_order && to_first < search.bound) visit(search, 2 * node, begin, middle);
  if (to_second < search.bound) visit(search, 2 * node + 1, middle, end);
  if (!in_order && to_first < search.bound) visit(search, 2 * node, begin, middle);
}

}  // namespace Atoll::geo
