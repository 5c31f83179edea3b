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
  ATOLL_HD TourInitialiser(const Team& team, const Graph& graph, const TwoOptWorkspace& workspace,
                           int population_size)
      : team_(team),
        graph_(graph),
        workspace_(workspace),
        rank_noise_(std::min(int{kMaxRankNoise}, 1 + population_size / kIndividualsPerRankNoise)),
        chunk_size_(graph.cities > kMaxUnchunkedCities ? kChunkSize : graph.cities) {}

  // Returns a tour that lies in the workspace until the next call. Collective.
  ATOLL_HD const int* make_tour(Random random) {
    NearestNeighbour<Team>(team_, graph_, workspace_.order, workspace_.position, rank_noise_, chunk_size_)
        .build(random);
    // With split cities, every 2-opt move would add forbidden edges.
    if (!graph_.metric.split_cities)
      TwoOpt<Team>(team_, graph_, workspace_, kMaxChunksReversed * chunk_size_).optimise();
    return workspace_.order;
  }

 private:
  // A huge tour is built chunk by chunk, and no 2-opt move may reverse more than a few chunks. Otherwise the
  // reversals would take quadratic time.
  static constexpr int kMaxUnchunkedCities = 1 << 17;
  static constexpr int kChunkSize = 1 << 13;
  static constexpr int kMaxChunksReversed = 3;

  // The noise grows with the population. A small one cannot use much diversity, and does better with shorter
  // tours.
  static constexpr int kMaxRankNoise = 12;
  static constexpr int kIndividualsPerRankNoise = 4;

  Team team_;
  const Graph& graph_;
  TwoOptWorkspace workspace_;
  int rank_noise_;
  int chunk_size_;
};

}  // namespace Atoll::tsp
