// The tours of generation 0: a randomised nearest-neighbour tour, improved by 2-opt.
//
// From a uniformly random order, 2-opt would need about n log n moves, each reversing a quarter of the tour.
// This tour is random only locally, which is where EAX needs diversity, and leaves a fraction of that work.
#pragma once

#include "kernels/tsp/eax/nearest_neighbour.hpp"
#include "kernels/tsp/eax/two_opt.hpp"

namespace Atoll::tsp {

template <class Team>
class TourInitialiser {
 public:
  // The flag may be null.
  ATOLL_HD TourInitialiser(const Team& team, const Graph& graph, const TwoOptWorkspace& workspace,
                           int population_size, const CancelFlag* cancel)
      : team_(team),
        graph_(graph),
        workspace_(workspace),
        cancel_(cancel),
        rank_noise_(std::min(int{kMaxRankNoise}, 1 + population_size / kIndividualsPerRankNoise)) {}

  // Returns a tour that lies in the workspace until the next call, or null if it was cancelled. Collective.
  ATOLL_HD const int* make_tour(Random random) {
    if (!NearestNeighbour<Team>(team_, graph_, workspace_.order, workspace_.position, rank_noise_)
             .build(random, cancel_))
      return nullptr;
    // With split cities, every 2-opt move would add forbidden edges.
    if (!graph_.metric.split_cities && !TwoOpt<Team>(team_, graph_, workspace_).optimise(cancel_))
      return nullptr;
    return workspace_.order;
  }

 private:
  // The noise grows with the population. A small one cannot use much diversity, and does better with shorter
  // tours.
  static constexpr int kMaxRankNoise = 12;
  static constexpr int kIndividualsPerRankNoise = 4;

  Team team_;
  const Graph& graph_;
  TwoOptWorkspace workspace_;
  const CancelFlag* cancel_;
  int rank_noise_;
};

}  // namespace Atoll::tsp
