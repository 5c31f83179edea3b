// Reduces any route to the problem that EAX solves, a symmetric TSP with fixed edges, and converts tours both
// ways. An open route gets a dummy city, whose neighbours are the route's ends. CandidateGraph does the rest.
#pragma once

#include <utility>
#include <vector>

#include "tsp/graph/candidate_graph.hpp"
#include "tsp/route.hpp"

namespace Atoll::tsp {

// The route's metric, with its dummy city, and with split cities if its distances are asymmetric.
inline Metric symmetric_metric(const Route& route) {
  Metric metric = route.metric();
  metric.dummy_city = route.dummy_city();
  metric.split_cities = route.directed();
  return metric;
}

// A tour of the route with the dummy city, if the route has one.
inline std::vector<int> cycle_of(const Route& route, Tour tour) {
  if (route.open()) tour.push_back(route.dummy_city());
  return tour;
}

class Reduction {
 public:
  // The route must outlive the reduction.
  Reduction(const Route& route, int threads)
      : route_(route), graph_(symmetric_metric(route), route.fixed_edges(), kCandidates, threads) {}

  const Route& route() const { return route_; }
  const Graph& graph() const { return graph_.view(); }
  int unsplit_cities() const { return graph_.unsplit_cities(); }

  // A tour of the instance as an order of the graph's cities, and back.
  std::vector<int> to_graph(const Tour& tour) const { return graph_.to_graph(cycle_of(route_, tour)); }
  Tour from_graph(std::vector<int> order) const {
    return route_.canonical(graph_.from_graph(std::move(order)));
  }

 private:
  const Route& route_;
  CandidateGraph graph_;
};

}  // namespace Atoll::tsp
