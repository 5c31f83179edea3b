// Reduces any spec to the problem that EAX solves, a symmetric TSP with fixed edges, and converts tours both
// ways. An open route gets a dummy city, whose neighbours are the route's ends. CandidateGraph does the rest.
#pragma once

#include <utility>
#include <vector>

#include "tsp/graph/candidate_graph.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// The spec's metric, with its dummy city, and with split cities if its distances are asymmetric.
inline Metric symmetric_metric(const TourSpec& spec) {
  Metric metric = spec.metric();
  metric.dummy_city = spec.dummy_city();
  metric.split_cities = spec.directed();
  return metric;
}

// A tour of the spec with the dummy city, if the spec has one.
inline std::vector<int> cycle_of(const TourSpec& spec, Tour tour) {
  if (spec.open()) tour.push_back(spec.dummy_city());
  return tour;
}

class Reduction {
 public:
  // The spec must outlive the reduction.
  Reduction(const TourSpec& spec, int threads)
      : spec_(spec), graph_(symmetric_metric(spec), spec.fixed_edges(), kCandidates, threads) {}

  const TourSpec& spec() const { return spec_; }
  const Graph& graph() const { return graph_.view(); }
  int unsplit_cities() const { return graph_.unsplit_cities(); }

  // A tour of the instance as an order of the graph's cities, and back.
  std::vector<int> to_graph(const Tour& tour) const { return graph_.to_graph(cycle_of(spec_, tour)); }
  Tour from_graph(std::vector<int> order) const {
    return spec_.canonical(graph_.from_graph(std::move(order)));
  }

 private:
  const TourSpec& spec_;
  CandidateGraph graph_;
};

}  // namespace Atoll::tsp
