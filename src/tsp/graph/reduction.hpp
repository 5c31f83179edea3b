// Reduces any route to the problem that EAX solves, a symmetric TSP with fixed edges, and converts tours both
// ways. There are three steps, each taken where it applies:
//   1. Cities with coordinates are renumbered in the order of a k-d tree.
//   2. An open route gets a dummy city, whose neighbours are the route's ends.
//   3. With asymmetric distances, city p is split into 2p and 2p + 1, which a fixed edge joins.
#pragma once

#include <vector>

#include "tsp/graph/candidates.hpp"
#include "tsp/route.hpp"

namespace Atoll::tsp {

class Reduction {
 public:
  // The route must outlive the reduction.
  Reduction(const Route& route, int threads);
  Reduction(const Reduction&) = delete;
  Reduction& operator=(const Reduction&) = delete;

  const Route& route() const { return route_; }
  const Graph& graph() const { return graph_; }
  // The number of cities, with any dummy city, before those of an asymmetric route are split in two.
  int unsplit_cities() const { return static_cast<int>(original_.size()); }

  // A tour of the instance as an order of the graph's cities, and back.
  std::vector<int> to_graph(const Tour& tour) const;
  Tour from_graph(std::vector<int> order) const;

 private:
  void renumber(const KdTree& tree);
  void fix_edges();

  const Route& route_;
  Graph graph_;                  // a view of the arrays below, which is why there are no copies
  std::vector<int> original_;    // the instance's number for each renumbered city
  std::vector<int> renumbered_;  // the inverse
  std::vector<Point> points_;
  std::vector<double> heights_;
  std::vector<Neighbours> fixed_;
  Candidates candidates_;
};

}  // namespace Atoll::tsp
