#include "tsp/regions/exchanges.hpp"

#include <algorithm>

#include "tsp/graph/disjoint_sets.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kNoPath = -1;

class ExchangeFinder {
 public:
  ExchangeFinder(const Graph& graph, const std::vector<int>& order)
      : graph_(graph), order_(order), position_(graph.cities), path_of_edge_(graph.cities) {
    for (int at = 0; at < graph.cities; ++at) {
      position_[order[at]] = at;
      path_of_edge_[at] = graph.is_fixed(order[at], order[graph.after(at)]) ? kNoPath : paths_;
      paths_ += int{path_of_edge_[at] == kNoPath};
    }
  }

  // Kruskal's algorithm, on each edge's cheapest exchange.
  std::vector<Exchange> spanning_forest(Cost max_cost) const {
    std::vector<Exchange> exchanges;
    for (int edge = 0; edge < graph_.cities && paths_ > 1; ++edge) {
      if (path_of_edge_[edge] == kNoPath) continue;
      const Exchange exchange = cheapest_at(edge);
      if (exchange.cost <= max_cost) exchanges.push_back(exchange);
    }
    std::ranges::stable_sort(exchanges, {}, &Exchange::cost);
    DisjointSets joined(paths_);
    std::vector<bool> used(graph_.cities);
    std::vector<Exchange> forest;
    for (const Exchange& exchange : exchanges) {
      if (used[exchange.one] || used[exchange.other]) continue;
      if (!joined.unite(path_of_edge_[exchange.one], path_of_edge_[exchange.other])) continue;
      used[exchange.one] = used[exchange.other] = true;
      forest.push_back(exchange);
    }
    return forest;
  }

 private:
  // Of those that give one of the edge's cities a candidate on another path. A side is 0 for an edge's first
  // city, and 1 for its second.
  Exchange cheapest_at(int edge) const {
    Exchange best{kForbidden, edge, edge, 0};
    const Cost length = length_of(edge);
    for (const int side : {0, 1}) {
      for (int rank = 0; rank < kCandidateGroup; ++rank) {
        const int slot = graph_.candidate_slot(order_[edge + side], rank);
        for (const int other_side : {0, 1}) {
          const int other = position_[graph_.candidates[slot]] - other_side;
          if (other < 0 || path_of_edge_[other] == kNoPath || path_of_edge_[other] == path_of_edge_[edge])
            continue;
          const Cost closing = graph_.metric(order_[edge + 1 - side], order_[other + 1 - other_side]);
          const Cost cost = graph_.candidate_distances[slot] + closing - length - length_of(other);
          if (cost < best.cost) best = {cost, edge, other, side ^ other_side};
        }
      }
    }
    return best;
  }

  Cost length_of(int edge) const { return graph_.metric(order_[edge], order_[edge + 1]); }

  const Graph& graph_;
  const std::vector<int>& order_;
  std::vector<int> position_;
  std::vector<int> path_of_edge_;  // kNoPath for a fixed one
  int paths_ = 0;
};

}  // namespace

std::vector<Exchange> find_exchanges(const Graph& graph, const std::vector<int>& order, Cost max_cost) {
  return ExchangeFinder(graph, order).spanning_forest(max_cost);
}

}  // namespace Atoll::tsp
