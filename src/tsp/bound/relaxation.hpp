// The Lagrangian relaxation of Held and Karp, for any spec.
//
// A 1-tree is a spanning tree of all cities but one, the root, together with two edges at the root. Every
// tour is a 1-tree. Penalties on the ends of the edges add the same amount to every tour, so whatever they
// are, the lightest 1-tree less that amount is a lower bound.
//
// Edges join nodes. With symmetric distances a city is one node, which a tour meets twice. With one-way
// distances city c has two, 2c to arrive at and 2c + 1 to leave from, which a tour meets once each.
#pragma once

#include <array>
#include <compare>
#include <optional>
#include <vector>

#include "geo/kd_tree.hpp"
#include "tsp/graph/disjoint_sets.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp::bound {

struct CostedEdge {
  int from = 0;
  int to = 0;
  Cost cost = 0;

  auto operator<=>(const CostedEdge&) const = default;
};
using Edges = std::vector<CostedEdge>;

// By node, for all but the root's, whose degree is always right.
using Penalties = std::vector<Cost>;

inline Cost weight_of(const CostedEdge& edge, const Penalties& penalties) {
  return edge.cost + penalties[edge.from] + penalties[edge.to];
}

struct OneTree {
  Cost bound = 0;
  std::vector<int> excess;  // each node's degree less its degree in a tour, which is a subgradient
};

class Relaxation {
 public:
  // The spec must have three cities, counting a dummy city, and must outlive the relaxation. The root is the
  // last of them. Others that have coordinates are renumbered in the order of a k-d tree.
  explicit Relaxation(const TourSpec& spec);
  Relaxation(const Relaxation&) = delete;
  Relaxation& operator=(const Relaxation&) = delete;

  // These two leave out the root.
  int cities() const { return cities_; }
  int nodes() const { return cities_ * sides(); }
  // The number of nodes in a city.
  int sides() const { return 1 + int{metric_.split_cities}; }
  int city_of(int node) const { return node >> int{metric_.split_cities}; }

  const Metric& metric() const { return metric_; }
  // Null for a matrix. Site k is city k.
  const geo::KdTree* kd_tree() const { return kd_tree_ ? &*kd_tree_ : nullptr; }

  // Costs are the metric's times this, so that penalties can be finer than its unit.
  Cost precision() const { return precision_; }
  CostedEdge edge(int from, int to) const { return {from, to, metric_(from, to) * precision_}; }
  // No sum overflows while the penalties of the free nodes are within this of 0. No cost is much greater.
  Cost max_penalty() const { return kLongestTour / (cities_ + 1); }
  // Of an edge between free nodes, with their penalties.
  Cost max_weight() const { return 4 * max_penalty(); }

  // Whether a node has room for an edge that is not fixed. One that has none must have the penalty
  // kForbidden.
  bool is_free(int node) const { return fixed_excess_[node] < 0; }
  Penalties zero_penalties() const;
  // In the spec's order of the cities. The root's nodes, and those that are not free, get 0.
  Penalties by_route_city(const Penalties& penalties) const;

  // The cities as the fixed edges join them.
  DisjointSets fixed_paths() const;
  // The number of edges that make a spanning tree of those paths.
  int free_tree_edges() const { return cities_ - 1 - static_cast<int>(fixed_edges_.size()); }

  // Completes those edges with the fixed ones and the lightest at the root. The bound is valid if the edges
  // are the lightest such set, or are a part of it and the penalties are zero.
  void complete(const Edges& tree, const Penalties& penalties, OneTree& result) const;

 private:
  std::vector<int> renumber(const Instance& instance);
  void fix_edges(const TourSpec& spec, const std::vector<int>& renumbered);
  Cost root_cost(int node) const;

  Metric metric_;  // a view of the arrays below, which is why there are no copies
  int cities_;
  bool root_is_dummy_;
  std::optional<geo::KdTree> kd_tree_;
  std::vector<Point> points_;
  std::vector<double> heights_;
  Cost precision_ = 1;

  std::vector<Edge> fixed_edges_;  // between nodes, without those at the root
  Cost fixed_cost_ = 0;            // these two are of all fixed edges
  std::vector<int> fixed_excess_;
  // Of each node's edge to the root; kForbidden if that is fixed.
  std::vector<Cost> root_costs_;
  // How many more edges the root needs to the nodes of each side.
  std::array<int, 2> root_edges_{};
};

}  // namespace Atoll::tsp::bound
