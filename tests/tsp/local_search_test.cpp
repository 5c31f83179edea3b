// The greedy tour and Lin-Kernighan, checked against lengths that are measured from scratch.
#include <algorithm>
#include <numeric>

#include "engine/evolution/permutation.hpp"
#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tsp/graph/reduction.hpp"
#include "tsp/local/chained_search.hpp"
#include "tsp/local/greedy.hpp"

namespace Atoll::tsp {
namespace {

CandidateGraph graph_of(const TourSpec& spec) {
  return {symmetric_metric(spec), spec.fixed_edges(), kCandidateGroup, 1};
}

TEST(Greedy, JoinsTheShortestEdgesFirst) {
  Instance line;
  line.size = 6;
  line.points = {{0, 0}, {50, 1}, {10, 0}, {52, 0}, {11, 1}, {90, 0}};
  const TourSpec spec(line);
  const CandidateGraph graph = graph_of(spec);
  EXPECT_EQ(spec.canonical(graph.from_graph(greedy_tour(graph.view()))), Tour({0, 2, 4, 1, 3, 5}));
}

TEST(LinKernighan, EveryMoveGainsWhatItSaysAndKeepsTheFixedEdges) {
  int moves = 0;
  for (int variant = 0; variant < 4 * std::ssize(kKinds); ++variant) {
    SCOPED_TRACE(variant);
    Instance instance = example(kKinds[variant / 4], 9 + variant * 37 % 200, variant);
    const TourSpec spec = spec_for(instance, variant);
    const CandidateGraph graph = graph_of(spec);
    ReversibleTour tour(greedy_tour(graph.view()));
    LinKernighan search({graph.view()}, tour);
    std::vector<int> changed;
    for (int city = 0; city < tour.size(); ++city) {
      const Cost before = graph.view().length_of(tour.order().data());
      const Cost gain = search.improve(city, kForbidden, changed);
      ASSERT_GE(gain, 0);
      ASSERT_EQ(graph.view().length_of(tour.order().data()), before - gain);
      ASSERT_TRUE(is_permutation(tour.order().data(), tour.size()));
      ASSERT_EQ(spec.violation_in(spec.canonical(graph.from_graph(tour.order()))), std::nullopt);
      moves += int{gain > 0};
    }
  }
  EXPECT_GT(moves, 200);
}

TEST(ChainedSearch, NoKickLengthensTheTourOrBreaksAConstraint) {
  for (int variant = 0; variant < 4 * std::ssize(kKinds); ++variant) {
    SCOPED_TRACE(variant);
    Instance instance = example(kKinds[variant / 4], 9 + variant * 41 % 120, variant);
    const TourSpec spec = spec_for(instance, variant);
    const CandidateGraph graph = graph_of(spec);
    ChainedSearch search({graph.view()}, greedy_tour(graph.view()));
    Random random({1}, variant, Purpose::kBreeding);
    for (int kick = 0; kick < 40; ++kick) {
      const Cost before = graph.view().length_of(search.order().data());
      search.kick(random);
      ASSERT_LE(graph.view().length_of(search.order().data()), before);
      ASSERT_EQ(spec.violation_in(spec.canonical(graph.from_graph(search.order()))), std::nullopt);
    }
  }
}

// Two long bands of a lattice, one above y = 0 and one below. Their inner rows have holes.
Instance two_bands(Random& random) {
  constexpr int kRows = 8;
  Instance bands;
  for (const int side : {-1, 1}) {
    for (int row = 0; row < kRows; ++row) {
      for (int column = 0; column < 300; ++column) {
        const bool is_hole = row > 0 && row < kRows - 1 && random.below(4) == 0;
        if (!is_hole) bands.points.push_back({10.0 * column, side * (25.0 + 10 * row)});
      }
    }
  }
  bands.size = static_cast<int>(bands.points.size());
  return bands;
}

TEST(ChainedSearch, RemovesCrossingsOfAGapThatLieFarApart) {
  for (int seed = 0; seed < 3; ++seed) {
    Random random({1}, seed, Purpose::kBreeding);
    const Instance bands = two_bands(random);
    const TourSpec spec(bands);
    const CandidateGraph graph = graph_of(spec);
    ChainedSearch search({graph.view()}, greedy_tour(graph.view()));
    search.descend_from_all();
    for (int kick = 0; kick < bands.size; ++kick) search.kick(random);

    const Tour tour = graph.from_graph(search.order());
    int crossings = 0;
    for (int at = 0; at < bands.size; ++at)
      crossings += int{bands.points[tour[at]].y * bands.points[tour[(at + 1) % bands.size]].y < 0};
    EXPECT_EQ(crossings, 2) << seed;
  }
}

TEST(ChainedSearch, FindsTheOptimumOfEightCities) {
  for (const Kind kind : kKinds) {
    SCOPED_TRACE(static_cast<int>(kind));
    const Instance instance = example(kind, 8, 3);
    const TourSpec spec(instance);
    Tour tour(instance.size);
    std::iota(tour.begin(), tour.end(), 0);
    Cost optimum = cost_of(spec.metric(), tour);
    while (std::next_permutation(tour.begin() + 1, tour.end()))
      optimum = std::min(optimum, cost_of(spec.metric(), tour));

    const CandidateGraph graph = graph_of(spec);
    ChainedSearch search({graph.view()}, greedy_tour(graph.view()));
    search.descend_from_all();
    Random random({1}, 0, Purpose::kBreeding);
    for (int kick = 0; kick < 300; ++kick) search.kick(random);
    EXPECT_EQ(cost_of(spec.metric(), graph.from_graph(search.order())), optimum);
  }
}

}  // namespace
}  // namespace Atoll::tsp
