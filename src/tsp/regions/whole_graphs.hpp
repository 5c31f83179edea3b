// What local search needs of the whole spec. Each part is made when it is first asked for, and kept.
#pragma once

#include <optional>
#include <vector>

#include "tsp/bound/held_karp.hpp"
#include "tsp/graph/candidate_graph.hpp"
#include "tsp/local/search_graph.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

class WholeGraphs {
 public:
  // The spec must outlive this object.
  WholeGraphs(const TourSpec& spec, int threads) : spec_(spec), threads_(threads) {}

  const CandidateGraph& plain();
  // Whether an order of the plain graph's cities is a tour of the spec.
  bool is_tour(const std::vector<int>& order);
  // Each call takes a step towards it, and returns null until it is ready. Its cities are the plain one's.
  const SearchGraph* penalised();

 private:
  const TourSpec& spec_;
  int threads_;
  std::optional<CandidateGraph> plain_;
  std::optional<PenaltyAscent> ascent_;
  std::optional<PenalisedGraph> penalised_;
};

}  // namespace Atoll::tsp
