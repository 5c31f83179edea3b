// The lower bound against brute force: every order of a few cities, and every edge among many.
#include <algorithm>
#include <limits>
#include <map>

#include "tests/common/testing.hpp"
#include "tests/tsp/examples.hpp"
#include "tsp/bound/held_karp.hpp"
#include "tsp/bound/spanning_trees.hpp"
#include "tsp/bound/sparse_graph.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/itinerary.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp::bound {
namespace {

double bound_of(const TourSpec& spec, Observer& observer = Observer::none()) {
  return held_karp_bound(spec, 1, std::nullopt, observer);
}

void vary_matrix(Instance& instance, Random& random) {
  const bool directed = instance.directed();
  const bool lacks_roads = random.below(2) == 0;
  const double unit = random.below(2) == 0 ? 1 : 1.0 / 7;
  std::vector<double> matrix = instance.matrix;
  for (int from = 0; from < instance.size; ++from) {
    for (int to = 0; to < instance.size; ++to) {
      double& entry = matrix[from * instance.size + to];
      entry = lacks_roads && random.below(3) == 0 ? std::numeric_limits<double>::infinity() : entry * unit;
      if (!directed && to < from) entry = matrix[to * instance.size + from];
    }
  }
  instance = instance_from_matrix(instance.size, matrix);
}

// Varies the instance's distances, and returns a route with some of the ends and edges of a random tour.
TourSpec random_route(Instance& instance, std::uint64_t seed) {
  Random random({seed}, 2, Purpose::kData);
  if (instance.norm == Norm::kMatrix) {
    vary_matrix(instance, random);
  } else if (random.below(3) == 0) {
    instance.rounded = !instance.rounded;
    if (instance.norm == Norm::kSphere) instance.rounding = Rounding::kDownPlusOne;
  }
  const Tour tour = random_tour(instance.size, seed);
  const bool open = random.below(2) == 0;
  const auto fixed_in_four = random.below(2) == 0 ? 0 : random.below(5);
  for (int leg = 0; leg < instance.size - int{open}; ++leg) {
    if (random.below(4) < fixed_in_four)
      instance.fixed_edges.emplace_back(tour[leg], tour[(leg + 1) % instance.size]);
  }
  const int start = random.below(2) == 0 ? tour.front() : kNoCity;
  const int end = open && random.below(2) == 0 ? tour.back() : kNoCity;
  return TourSpec(instance, open, start, end);
}

class CancelledAfter : public Observer {
 public:
  explicit CancelledAfter(int polls) : polls_(polls) {}
  bool cancelled() override { return polls_-- <= 0; }

 private:
  int polls_;
};

TEST(HeldKarp, IsNeverAboveTheOptimumAndMostlyMeetsIt) {
  constexpr int kSeeds = 72;
  for (const Kind kind : kKinds) {
    int passable = 0;
    int met = 0;
    for (int seed = 0; seed < kSeeds; ++seed) {
      SCOPED_TRACE(testing::Message() << "kind " << static_cast<int>(kind) << ", seed " << seed);
      Instance instance = example(kind, 3 + seed % 6, seed);
      const TourSpec spec = random_route(instance, seed * kKinds.size() + static_cast<int>(kind));
      const Itinerary optimal(spec, trivial_tour(spec).value_or(Tour()));
      const double bound = bound_of(spec);
      ASSERT_LE(bound, optimal.length());
      CancelledAfter impatient(seed);
      ASSERT_LE(bound_of(spec, impatient), bound);
      passable += int{optimal.is_passable()};
      met += int{bound >= optimal.length() * (1 - 1e-6)};
    }
    EXPECT_GE(met, 0.8 * passable) << "kind " << static_cast<int>(kind);
  }
}

Edges all_edges(const Relaxation& relaxation) {
  Edges edges;
  for (int from = 0; from < relaxation.nodes(); ++from) {
    for (int to = 0; to < from; ++to) {
      const bool same_side = relaxation.sides() == 2 && from % 2 == to % 2;
      if (!same_side && relaxation.is_free(from) && relaxation.is_free(to))
        edges.push_back(relaxation.edge(from, to));
    }
  }
  return edges;
}

// Of the edges that Kruskal's algorithm takes.
Cost tree_weight(const Relaxation& relaxation, const Penalties& penalties, Edges edges) {
  std::ranges::sort(edges, {}, [&](const CostedEdge& edge) { return weight_of(edge, penalties); });
  DisjointSets sets = relaxation.fixed_paths();
  Cost weight = 0;
  int taken = 0;
  for (const CostedEdge& edge : edges) {
    if (!sets.unite(relaxation.city_of(edge.from), relaxation.city_of(edge.to))) continue;
    weight += weight_of(edge, penalties);
    ++taken;
  }
  EXPECT_EQ(taken, relaxation.free_tree_edges());
  return weight;
}

// Up to the given fraction of the greatest, either way.
Penalties random_penalties(const Relaxation& relaxation, double fraction, std::uint64_t seed) {
  Random random({seed}, 3, Purpose::kData);
  const double greatest = fraction * static_cast<double>(relaxation.max_penalty());
  Penalties penalties = relaxation.zero_penalties();
  for (Cost& penalty : penalties) {
    if (penalty == 0) penalty = static_cast<Cost>((2 * random.precise_unit() - 1) * greatest);
  }
  return penalties;
}

TEST(HeldKarp, TreesAreTheLightestOverAllEdges) {
  std::uint64_t seed = 0;
  for (const Kind kind : kKinds) {
    for (const double fraction : {0.0, 1e-5, 1e-3, 0.01, 0.1, 1.0}) {
      SCOPED_TRACE(testing::Message() << "seed " << ++seed);
      Instance instance = example(kind, 200, seed);
      const TourSpec spec = random_route(instance, seed);
      const Relaxation relaxation(spec);
      const Penalties penalties = random_penalties(relaxation, fraction, seed);
      const Edges edges = all_edges(relaxation);
      const Cost lightest = tree_weight(relaxation, penalties, edges);

      const Abandon never = [] { return false; };
      const Edges tree = relaxation.kd_tree() != nullptr ? spatial_tree(relaxation, penalties, {}, 1, never)
                                                         : matrix_tree(relaxation, penalties, never);
      EXPECT_EQ(std::ssize(tree), relaxation.free_tree_edges());
      EXPECT_EQ(tree_weight(relaxation, penalties, tree), lightest);

      SparseGraph graph(relaxation);
      graph.add(edges);
      const Cost excess = tree_weight(relaxation, penalties, graph.minimum_tree(penalties)) - lightest;
      EXPECT_LE(excess, relaxation.max_penalty() >> 30);  // for the bits that it drops
    }
  }
}

TEST(HeldKarp, DoesNotDependOnTheThreads) {
  const Instance instance = example(Kind::kInteger, 4200, 1);  // more than one block of work
  const TourSpec spec(instance);
  EXPECT_EQ(held_karp_bound(spec, 3, std::nullopt, Observer::none()), bound_of(spec));
}

TEST(HeldKarp, SeesThroughTightClusters) {
  const Instance centres = instance_from_points(example(Kind::kReal, 30, 1).points);
  std::vector<Point> points = example(Kind::kReal, 600, 2).points;
  for (int city = 0; city < std::ssize(points); ++city) {
    const Point centre = centres.points[city % centres.size];
    points[city] = {centre.x + points[city].x / 1e7, centre.y + points[city].y / 1e7};
  }
  const Instance clusters = instance_from_points(points);
  const double expected = bound_of(TourSpec(centres));
  EXPECT_NEAR(bound_of(TourSpec(clusters)), expected, expected / 1000);
}

TEST(HeldKarp, CountsTheWayBackAlongANarrowStrip) {
  std::vector<Point> points = example(Kind::kReal, 1000, 1).points;
  for (Point& point : points) point.y /= 1e4;
  const auto [west, east] = std::ranges::minmax(points, {}, &Point::x);
  const Instance strip = instance_from_points(points);
  EXPECT_GE(bound_of(TourSpec(strip)), 0.999 * 2 * (east.x - west.x));
}

TEST(HeldKarp, ReachesThePublishedValues) {
  SKIP_WITHOUT_DATA();
  const std::map<std::string, double> published{{"pr1002", 256'765.9}, {"pr2392", 373'489.7}};
  for (const auto& [name, value] : published) {
    const Instance instance = read_instance(public_data() / "tsp" / (name + ".tsp"), {}).instance;
    const double bound = bound_of(TourSpec(instance));
    EXPECT_LE(bound, std::ceil(value));
    EXPECT_GE(bound, value * (1 - 1e-4));
  }
}

// Its penalties once drifted to their limit together, which left the bound 2.5% short.
TEST(HeldKarp, NearsTheOptimumOfAMatrixFullOfTies) {
  SKIP_WITHOUT_DATA();
  constexpr double kOptimum = 2720;
  const Instance instance = read_instance(public_data() / "tsp/rbg443.atsp", {}).instance;
  const double bound = bound_of(TourSpec(instance));
  EXPECT_LE(bound, kOptimum);
  EXPECT_GE(bound, 0.998 * kOptimum);
}

}  // namespace
}  // namespace Atoll::tsp::bound
