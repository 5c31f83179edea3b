#include "tsp/bound/sparse_graph.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace Atoll::tsp::bound {

SparseGraph::SparseGraph(const Relaxation& relaxation) : relaxation_(relaxation), paths_(relaxation.nodes()) {
  DisjointSets sets = relaxation.fixed_paths();
  int paths = 0;
  for (int node = 0; node < relaxation.nodes(); ++node) {
    const int first_node = sets.find(relaxation.city_of(node)) * relaxation.sides();
    paths_[node] = node == first_node ? paths++ : paths_[first_node];
  }
}

void SparseGraph::add(const Edges& edges) {
  const auto known = std::ssize(edges_);
  for (const auto& [from, to, cost] : edges) {
    if (paths_[from] != paths_[to]) edges_.push_back({std::min(from, to), std::max(from, to), cost});
  }
  std::sort(edges_.begin() + known, edges_.end());
  std::inplace_merge(edges_.begin(), edges_.begin() + known, edges_.end());
  edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
}

const Edges& SparseGraph::minimum_tree(const Penalties& penalties) {
  const int index_bits = static_cast<int>(std::bit_width(edges_.size()));
  const int weight_bits =
      static_cast<int>(std::bit_width(static_cast<std::uint64_t>(relaxation_.max_weight())));
  const int dropped_bits = std::max(weight_bits + index_bits - std::numeric_limits<Cost>::digits, 0);
  links_.resize(edges_.size());
  for (int index = 0; index < std::ssize(edges_); ++index) {
    const CostedEdge& edge = edges_[index];
    const Cost key = weight_of(edge, penalties) >> dropped_bits << index_bits | index;
    links_[index] = {key, paths_[edge.from], paths_[edge.to], index};
  }
  tree_.clear();
  for (int components = relaxation_.free_tree_edges() + 1; components > 1;) {
    components = merge_components(components, (Cost{1} << index_bits) - 1);
  }
  return tree_;
}

// One round: joins each component to its nearest, and returns how many are left.
int SparseGraph::merge_components(int components, Cost index_mask) {
  lightest_.assign(components, std::numeric_limits<Cost>::max());
  for (const Link& link : links_) {
    lightest_[link.from] = std::min(lightest_[link.from], link.key);
    lightest_[link.to] = std::min(lightest_[link.to], link.key);
  }
  // Keys differ, so each group of components has one pair that chose each other. Its first is the root.
  parents_.resize(components);
  labels_.resize(components);
  int merged = 0;
  for (int component = 0; component < components; ++component) {
    const Link& link = links_[lightest_[component] & index_mask];
    const int other = link.from ^ link.to ^ component;
    const bool is_root = lightest_[other] == link.key && component < other;
    parents_[component] = other;
    labels_[component] = is_root ? merged++ : kNoCity;
    if (!is_root) tree_.push_back(edges_[link.edge]);
  }
  for (int component = 0; component < components; ++component) {
    int labelled = component;
    while (labels_[labelled] == kNoCity) labelled = parents_[labelled];
    for (int child = component; child != labelled; child = parents_[child])
      labels_[child] = labels_[labelled];
  }
  int kept = 0;
  for (const Link link : links_) {
    const int from = labels_[link.from];
    const int to = labels_[link.to];
    links_[kept] = {(link.key & ~index_mask) | kept, from, to, link.edge};
    kept += int{from != to};
  }
  links_.resize(kept);
  return merged;
}

}  // namespace Atoll::tsp::bound
