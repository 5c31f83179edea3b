#include "tsp/local/search_graph.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace Atoll::tsp {

PenalisedGraph::PenalisedGraph(const Graph& graph, std::vector<Cost> penalties, Cost precision)
    : penalties_(std::move(penalties)), graph_{graph, penalties_.data(), precision} {
  const Cost least = std::ranges::min(penalties_);
  for (Cost& penalty : penalties_) penalty -= least;

  for (int city = 0; city < graph.cities; ++city) {
    std::array<std::pair<Cost, int>, kCandidates> ranked{};
    for (int rank = 0; rank < kCandidates; ++rank) {
      const int other = graph.candidates[graph.candidate_slot(city, rank)];
      ranked[rank] = {other == city ? kForbidden : graph_.weight(city, other), other};
    }
    std::ranges::sort(ranked);
    for (int rank = 0; rank < kCandidateGroup; ++rank) {
      candidates_.distances.push_back(ranked[rank].first);
      candidates_.cities.push_back(ranked[rank].second);
    }
  }
  graph_.candidates = candidates_.cities.data();
  graph_.candidate_distances = candidates_.distances.data();
}

}  // namespace Atoll::tsp
