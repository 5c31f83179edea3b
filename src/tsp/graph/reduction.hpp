// Any route as the symmetric problem with fixed edges that EAX solves, and tours to and from it.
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
  // The cities and the hub, however the graph splits them.
  int places() const { return static_cast<int>(city_of_.size()); }

  std::vector<int> to_graph(const Tour& tour) const;
  Tour from_graph(std::vector<int> order) const;

 private:
  void renumber(const KdTree& tree);
  void fix_edges();

  const Route& route_;
  Graph graph_;
  std::vector<int> city_of_;   // each place's city in the instance
  std::vector<int> place_of_;  // and back
  std::vector<Point> points_;
  std::vector<double> heights_;
  std::vector<Links> fixed_;
  Candidates candidates_;
};

}  // namespace Atoll::tsp
