// Passes over the whole tour, for matrices and for tours that are small enough. They take steps, and one that
// is cut short keeps those that it has taken.
#pragma once

#include <memory>
#include <optional>

#include "tsp/bound/held_karp.hpp"
#include "tsp/graph/candidate_graph.hpp"
#include "tsp/local/search_graph.hpp"
#include "tsp/regions/pass_run.hpp"
#include "tsp/route.hpp"

namespace Atoll::tsp {

// What local search needs of the whole route. Each part is made when it is first asked for, and kept.
class WholeGraphs {
 public:
  // The route must outlive this object.
  WholeGraphs(const Route& route, int threads) : route_(route), threads_(threads) {}

  const CandidateGraph& plain();
  // Whether an order of the plain graph's cities is a tour of the route.
  bool is_tour(const std::vector<int>& order);
  // Each call takes a step towards it, and returns null until it is ready. Its cities are the plain one's.
  const SearchGraph* penalised();

 private:
  const Route& route_;
  int threads_;
  std::optional<CandidateGraph> plain_;
  std::optional<PenaltyAscent> ascent_;
  std::optional<PenalisedGraph> penalised_;
};

// Chained Lin-Kernighan on one thread, of every rank alike. A step is a number of kicks. The graphs must
// outlive the pass.
std::unique_ptr<PassRun> search_whole_tour(WholeGraphs& graphs, const Cycle& cycle, PassSettings pass);

// One population on all workers, which the tour so far joins as RunSpec::immigrant says. A step is a
// generation. The first three arguments must outlive the pass.
std::unique_ptr<PassRun> evolve_whole_tour(const Context& context, const Route& route, const Cycle& cycle,
                                           PassSettings pass);

}  // namespace Atoll::tsp
