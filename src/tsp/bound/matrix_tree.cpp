// The minimum spanning tree over all edges of a matrix, by Prim's algorithm.
#include <algorithm>
#include <limits>

#include "tsp/bound/spanning_trees.hpp"

namespace Atoll::tsp::bound {
namespace {

// The weight by which a city joins the tree once its path of fixed edges has.
constexpr Cost kAlreadyJoined = std::numeric_limits<Cost>::min();

// A city outside the tree, and its lightest edge to the tree.
struct Outsider {
  int city;
  int path;
  Cost weight = std::numeric_limits<Cost>::max();
  CostedEdge edge = {};
};

}  // namespace

Edges matrix_tree(const Relaxation& relaxation, const Penalties& penalties, const Abandon& abandon) {
  DisjointSets paths = relaxation.fixed_paths();
  std::vector<Outsider> outside;
  outside.reserve(relaxation.cities());
  for (int city = 0; city < relaxation.cities(); ++city) outside.push_back({city, paths.find(city)});
  outside.front().weight = kAlreadyJoined;

  const int sides = relaxation.sides();
  Edges tree;
  while (!outside.empty() && !abandon()) {
    const auto nearest = std::ranges::min_element(outside, {}, &Outsider::weight);
    const Outsider joining = *nearest;
    outside.erase(nearest);
    if (joining.weight != kAlreadyJoined) tree.push_back(joining.edge);
    for (Outsider& other : outside) {
      if (other.path == joining.path) other.weight = kAlreadyJoined;
      for (int side = 0; side < sides; ++side) {
        const CostedEdge edge =
            relaxation.edge(joining.city * sides + side, other.city * sides + sides - 1 - side);
        const Cost weight = weight_of(edge, penalties);
        if (weight < other.weight) other = {other.city, other.path, weight, edge};
      }
    }
  }
  return tree;
}

}  // namespace Atoll::tsp::bound
