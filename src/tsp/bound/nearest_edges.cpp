#include "tsp/bound/nearest_edges.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace Atoll::tsp::bound {
namespace {

// More only slow the steps down, since the ascent adds the edges that it lacks.
constexpr int kNeighbours = 5;

// Each is a few milliseconds of work.
constexpr int kPointsPerBlock = 4096;
constexpr int kEntriesPerBlock = 1 << 19;

std::optional<Edges> nearest_points(const Relaxation& relaxation, const std::vector<int>& nodes, int threads,
                                    const Abandon& abandon) {
  std::vector<geo::Position> positions;
  positions.reserve(nodes.size());
  for (const int node : nodes) positions.push_back(relaxation.kd_tree()->sites()[node].position);
  const geo::KdTree tree(positions);
  const auto node_at = [&](int site) { return nodes[tree.sites()[site].original]; };
  const auto find = [&](Range sites, Edges& found) {
    std::vector<geo::KdTree::Match> matches;
    for (int site = sites.begin; site < sites.end; ++site) {
      tree.nearest(site, geo::Box(), kNeighbours, matches);
      for (const geo::KdTree::Match& match : matches)
        found.push_back(relaxation.edge(node_at(site), node_at(match.site)));
    }
  };
  return collect_by_block<CostedEdge>(static_cast<int>(nodes.size()), kPointsPerBlock, threads, abandon,
                                      find);
}

// Edges that cost nothing are taken besides the others, which alone tell the scale of the node's costs.
void append_cheapest(const Relaxation& relaxation, const std::vector<int>& nodes, int index, Edges& found) {
  const int node = nodes[index];
  const int count = static_cast<int>(nodes.size());
  // Ties go to the nodes that follow this one, so that equal rows do not all choose the same few.
  const auto node_after = [&](int offset) { return nodes[(index + offset) % count]; };
  const double max_cost = std::floor(relaxation.metric().max_cost);
  std::vector<std::pair<Cost, int>> priced;
  int costless = 0;
  for (int offset = 1; offset < count; ++offset) {
    const int other = node_after(offset);
    if (relaxation.city_of(other) == relaxation.city_of(node)) continue;
    const Cost cost = relaxation.metric()(node, other);
    if (static_cast<double>(cost) >= max_cost) continue;
    if (cost > 0) {
      priced.emplace_back(cost, offset);
    } else if (costless++ < kNeighbours) {
      found.push_back(relaxation.edge(node, other));
    }
  }
  const auto end = priced.begin() + std::min<std::ptrdiff_t>(kNeighbours, std::ssize(priced));
  std::partial_sort(priced.begin(), end, priced.end());
  for (auto entry = priced.begin(); entry != end; ++entry)
    found.push_back(relaxation.edge(node, node_after(entry->second)));
}

}  // namespace

std::optional<Edges> nearest_edges(const Relaxation& relaxation, int threads, const Abandon& abandon) {
  std::vector<int> nodes;
  for (int node = 0; node < relaxation.nodes(); ++node) {
    if (relaxation.is_free(node)) nodes.push_back(node);
  }
  if (nodes.empty()) return Edges();
  if (relaxation.kd_tree() != nullptr) return nearest_points(relaxation, nodes, threads, abandon);
  const int count = static_cast<int>(nodes.size());
  const auto find = [&](Range rows, Edges& found) {
    for (int row = rows.begin; row < rows.end; ++row) append_cheapest(relaxation, nodes, row, found);
  };
  return collect_by_block<CostedEdge>(count, divide_up(kEntriesPerBlock, count), threads, abandon, find);
}

}  // namespace Atoll::tsp::bound
