// A Graph and the arrays behind it. Cities with coordinates are renumbered in the order of a k-d tree. With
// asymmetric distances, city p is split into 2p and 2p + 1, which a fixed edge joins.
#pragma once

#include <vector>

#include "tsp/graph/candidates.hpp"
#include "tsp/instance.hpp"

namespace Atoll::tsp {

// The array behind Graph::fixed, which is empty if no edge is fixed.
std::vector<Neighbours> fixed_neighbours(int cities, const std::vector<Edge>& fixed_edges);

class CandidateGraph {
 public:
  // A dummy city must be the one after the metric's last. Points are copied, but a matrix must outlive the
  // graph. `candidates` is as in find_candidates.
  CandidateGraph(const Metric& metric, const std::vector<Edge>& fixed_edges, int candidates, int threads);
  // For some of the cities of a metric with points. They are numbered by their places in the list, in which a
  // dummy city must come last.
  CandidateGraph(const Metric& whole, const std::vector<int>& cities, const std::vector<Edge>& fixed_edges,
                 int candidates, int threads);
  CandidateGraph(const CandidateGraph&) = delete;
  CandidateGraph& operator=(const CandidateGraph&) = delete;

  const Graph& view() const { return graph_; }
  // The number of cities, with any dummy city, before they are split.
  int unsplit_cities() const { return static_cast<int>(original_.size()); }

  // A cycle through the metric's cities and any dummy city as an order of the graph's cities, and back.
  std::vector<int> to_graph(const std::vector<int>& cycle) const;
  std::vector<int> from_graph(std::vector<int> order) const;

 private:
  // `positions` is empty for a matrix.
  void build(const std::vector<geo::Position>& positions, const std::vector<Edge>& fixed_edges,
             int candidates, int threads);
  void renumber(const geo::KdTree& tree);
  void fix_edges(const std::vector<Edge>& fixed_edges);

  Graph graph_;                  // a view of the arrays below, which is why there are no copies
  std::vector<int> original_;    // the metric's number for each renumbered city
  std::vector<int> renumbered_;  // the inverse
  std::vector<Point> points_;
  std::vector<double> heights_;
  std::vector<Neighbours> fixed_;
  Candidates candidates_;
};

}  // namespace Atoll::tsp
