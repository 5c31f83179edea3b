#include "tsp/bound/hierarchies.hpp"

#include <algorithm>
#include <numeric>

namespace Atoll::tsp::bound {
namespace {

// Small, because a node lies in very many subtrees, and their moves add up.
constexpr double kSubtreeScale = 0.02;

// Group g has the sets from g * sides. The first groups are the cities.
void nest(Hierarchy& hierarchy, int sides, int group, int parent_group, double scale) {
  for (int side = 0; side < sides; ++side)
    hierarchy[group * sides + side] = {parent_group * sides + side, scale};
}

}  // namespace

Edges spanning_forest(const Relaxation& relaxation, Edges graph) {
  std::ranges::stable_sort(graph, {}, &CostedEdge::cost);
  DisjointSets sets(relaxation.cities());
  Edges forest;
  for (const CostedEdge& edge : graph) {
    if (sets.unite(relaxation.city_of(edge.from), relaxation.city_of(edge.to))) forest.push_back(edge);
  }
  return forest;
}

Hierarchy clusters(const Relaxation& relaxation, const Edges& forest, const Edges& nearest) {
  const int cities = relaxation.cities();
  Hierarchy hierarchy((cities + forest.size()) * relaxation.sides());
  DisjointSets sets(cities);
  std::vector<int> group_of_set(cities);
  std::iota(group_of_set.begin(), group_of_set.end(), 0);
  // Edge k joins two groups into group cities + k.
  for (int k = 0; k < std::ssize(forest); ++k) {
    const int one = sets.find(relaxation.city_of(forest[k].from));
    const int other = sets.find(relaxation.city_of(forest[k].to));
    for (const int group : {group_of_set[one], group_of_set[other]}) {
      const Cost gap = forest[k].cost - (group < cities ? 0 : forest[group - cities].cost);
      nest(hierarchy, relaxation.sides(), group, cities + k, static_cast<double>(gap));
    }
    sets.unite(one, other);
    group_of_set[sets.find(one)] = cities + k;
  }
  for (const CostedEdge& edge : nearest) {
    double& scale = hierarchy[edge.from].scale;
    scale = std::max(scale, static_cast<double>(edge.cost));
  }
  return hierarchy;
}

// Removes the forest's leaves one by one. Each heads a subtree, which lies within that of its last neighbour.
Hierarchy subtrees(const Relaxation& relaxation, const Edges& forest) {
  const int cities = relaxation.cities();
  std::vector<int> degrees(cities);
  std::vector<int> edges_left(cities);  // the exclusive or of their indices, which for a leaf is its edge
  for (int k = 0; k < std::ssize(forest); ++k) {
    for (const int node : {forest[k].from, forest[k].to}) {
      ++degrees[relaxation.city_of(node)];
      edges_left[relaxation.city_of(node)] ^= k;
    }
  }
  const auto neighbour_of = [&](int leaf) {
    const CostedEdge& edge = forest[edges_left[leaf]];
    return relaxation.city_of(edge.from) ^ relaxation.city_of(edge.to) ^ leaf;
  };
  std::vector<int> removed;
  for (int city = 0; city < cities; ++city) {
    for (int leaf = city; degrees[leaf] == 1; leaf = neighbour_of(leaf)) {
      removed.push_back(leaf);
      --degrees[leaf];
      --degrees[neighbour_of(leaf)];
      edges_left[neighbour_of(leaf)] ^= edges_left[leaf];
    }
  }

  // The cities that are left, one for each tree, share a last group that does not move.
  const int last_group = cities + static_cast<int>(removed.size());
  std::vector<int> group_headed_by(cities, last_group);
  for (int k = 0; k < std::ssize(removed); ++k) group_headed_by[removed[k]] = cities + k;
  Hierarchy hierarchy(std::size_t(last_group + 1) * relaxation.sides());
  for (const int city : removed) {
    const double scale = kSubtreeScale * static_cast<double>(forest[edges_left[city]].cost);
    nest(hierarchy, relaxation.sides(), city, group_headed_by[city], 0);
    nest(hierarchy, relaxation.sides(), group_headed_by[city], group_headed_by[neighbour_of(city)], scale);
  }
  return hierarchy;
}

}  // namespace Atoll::tsp::bound
