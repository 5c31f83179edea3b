// A region as a problem of its own: the cities of its paths, with a fixed edge for each stretch of the tour
// that lies between two of them. Its distances are the whole problem's, so its gains are too.
#pragma once

#include <optional>
#include <vector>

#include "tsp/graph/candidate_graph.hpp"
#include "tsp/regions/partition.hpp"
#include "tsp/regions/region_tour.hpp"

namespace Atoll::tsp {

class Region {
 public:
  // A smaller one has too few edges for a kick, and is left as it is.
  static constexpr int kMinCities = 8;

  // `candidates` is as in find_candidates.
  Region(const Graph& whole, const Partition& partition, int index, int candidates, int threads);

  int index() const { return index_; }
  const Graph& graph() const { return graph_->view(); }
  // The tour so far, as an order of the graph's cities.
  const std::vector<int>& order() const { return order_; }

  // Takes an order of the graph's cities. One that is longer than the tour so far leaves it unchanged, and so
  // does an equal one that might not fit with other regions' tours.
  RegionTour solution(std::vector<int> order, std::int64_t evaluations) const;

 private:
  int index_;
  bool is_alone_;
  std::optional<CandidateGraph> graph_;
  std::vector<int> order_;  // also the graph's city for each of the region's numbers
};

}  // namespace Atoll::tsp
