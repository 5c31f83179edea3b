#include "tsp/bound/step_rule.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace Atoll::tsp::bound {
namespace {

// As a fraction of a variable's scale. Half or twice this does almost as well.
constexpr double kFirstStep = 0.3;
// The weight of the past in the moving averages. Successive subgradients zigzag, and their mean does not.
constexpr double kMomentum = 0.9;
// The weight of the latest subgradient beside that mean, which damps overshooting.
constexpr double kDamping = 0.1;

}  // namespace

StepRule::StepRule(const Relaxation& relaxation, const Edges& nearest, Edges graph)
    : relaxation_(relaxation), variables_(relaxation.nodes()) {
  add_clusters(std::move(graph));
  for (const CostedEdge& edge : nearest) {
    double& scale = variables_[edge.from].scale;
    scale = std::max(scale, static_cast<double>(edge.cost));
  }
}

// Kruskal's algorithm, in which each edge makes a cluster of two smaller ones. The first clusters are the
// cities.
void StepRule::add_clusters(Edges graph) {
  std::ranges::stable_sort(graph, {}, &CostedEdge::cost);
  const int sides = relaxation_.sides();
  DisjointSets sets(relaxation_.cities());
  std::vector<int> cluster_of_set(relaxation_.cities());
  std::iota(cluster_of_set.begin(), cluster_of_set.end(), 0);
  std::vector<Cost> longest_edge(relaxation_.cities());  // by cluster
  for (const CostedEdge& edge : graph) {
    const int one = sets.find(relaxation_.city_of(edge.from));
    const int other = sets.find(relaxation_.city_of(edge.to));
    if (!sets.unite(one, other)) continue;
    const int parent = static_cast<int>(longest_edge.size());
    for (const int child : {cluster_of_set[one], cluster_of_set[other]}) {
      const auto gap = static_cast<double>(edge.cost - longest_edge[child]);
      for (int side = 0; side < sides; ++side)
        variables_[child * sides + side] = {.parent = parent * sides + side, .scale = gap};
    }
    cluster_of_set[sets.find(one)] = parent;
    longest_edge.push_back(edge.cost);
    variables_.resize(variables_.size() + sides);
  }
}

void StepRule::step(const std::vector<int>& excess, double progress, Penalties& penalties) {
  const double length = kFirstStep * (1 - progress) * (1 - progress);
  for (int node = 0; node < relaxation_.nodes(); ++node) variables_[node].subgradient = excess[node];
  for (Variable& variable : variables_) {
    if (variable.parent != kNoParent) variables_[variable.parent].subgradient += variable.subgradient;
    const double latest = std::exchange(variable.subgradient, 0);
    variable.mean += (1 - kMomentum) * (latest - variable.mean);
    variable.mean_square += (1 - kMomentum) * (latest * latest - variable.mean_square);
    // As in RMSprop, or a large cluster's subgradient would throw it far past its goal.
    const double norm = std::sqrt(std::max(variable.mean_square, 1.0));
    variable.move = length * variable.scale * (variable.mean + kDamping * (latest - variable.mean)) / norm;
  }
  for (auto variable = variables_.rbegin(); variable != variables_.rend(); ++variable) {
    if (variable->parent != kNoParent) variable->move += variables_[variable->parent].move;
  }
  const Cost limit = relaxation_.max_penalty();
  for (int node = 0; node < relaxation_.nodes(); ++node) {
    if (!relaxation_.is_free(node)) continue;
    penalties[node] = std::clamp(penalties[node] + static_cast<Cost>(variables_[node].move), -limit, limit);
  }
}

}  // namespace Atoll::tsp::bound
