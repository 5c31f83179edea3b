// The 2-opt moves that join two subtours. A move removes (a, b) from one and (c, d) from the other, and adds
// (a, c) and (b, d). So an edge (a, c) has four moves, one for each side of a and each side of c.
//
// Moves are compared as if (b, d) were at least as long as (a, c). Little is lost, since a move with a
// shorter (b, d) is also met from b. In return the cost has a lower bound, 2 |ac| - |ab| - |cd|, which
// rejects most edges before any distance is computed.
#pragma once

#include "kernels/tsp/eax/child.hpp"

namespace Atoll::tsp {

// A move is a PricedKey, whose key has the edge_code of (a, b) and that of (c, d). This key compares above
// those of all moves.
inline constexpr PackedKey kNoMove = kMaxKey;

// Names an edge of the child by the position of one of its cities and its side: 0 backward, 1 forward.
ATOLL_HD int edge_code(int position, int side) { return 2 * position + side; }
ATOLL_HD int position_in(int edge_code) { return edge_code / 2; }
ATOLL_HD bool is_forward(int edge_code) { return edge_code % 2 != 0; }

// Keeps the best of the moves that one lane has tried. Only moves that leave the child shorter than A count.
template <class Team>
class MergeMovePricer {
 public:
  ATOLL_HD explicit MergeMovePricer(const Child<Team>& child)
      : child_(child), best_{child.gain - 1, kNoMove} {}

  ATOLL_HD PricedKey best() const { return best_; }

  // Tries the moves of the edge (a, c), whose length is `ac`.
  ATOLL_HD void try_edge(int a_position, int a_segment, int c, Cost ac) {
    const ArrayTour& parent = child_.a;
    const int c_position = parent.position[c];
    const Cost longest_at_c = parent.longest_edge[c];
    const Cost bound =
        2 * ac - longest_edge(parent.longest_edge[parent.order[a_position]], a_position, a_segment);
    // The first test saves the search for c's segment.
    if (bound - std::max(longest_at_c, child_.longest_new_edge) > best_.cost) return;
    const int c_segment = child_.segment_at(c_position);
    if (bound - longest_edge(longest_at_c, c_position, c_segment) > best_.cost) return;
    try_moves(a_position, a_segment, c_position, c_segment, ac);
  }

 private:
  // A city and its neighbours in the child, given as numbers or as points.
  template <class City>
  struct Neighbourhood {
    City city;
    City backward;
    City forward;
    ATOLL_HD City on_side(int side) const { return side == 0 ? backward : forward; }
  };

  // The edge (a, c) that four moves have in common.
  struct NewEdge {
    int a_position;
    int c_position;
    Cost length;
    int fixed_at_a;  // see fixed_sides
    int fixed_at_c;
  };

  // An upper bound on a city's removable edges in the child. Only at a segment's end can it have one that A
  // lacks.
  ATOLL_HD Cost longest_edge(Cost longest_in_a, int position, int segment) const {
    return std::max(longest_in_a, child_.is_end(position, segment) ? child_.longest_new_edge : 0);
  }

  ATOLL_HD void try_moves(int a_position, int a_segment, int c_position, int c_segment, Cost ac) {
    const Neighbourhood<int> a = neighbourhood(a_position, a_segment);
    const Neighbourhood<int> c = neighbourhood(c_position, c_segment);
    const NewEdge edge{a_position, c_position, ac, fixed_sides(a), fixed_sides(c)};
    const Metric& metric = child_.graph.metric;
    if (!child_.graph.has_table() && metric.is_euclidean_2d()) {
      // The six points are loaded together, instead of two for each distance.
      const auto distance = [&](Point p, Point q) { return metric.euclidean_2d_cost(p, q); };
      price_moves(edge, points_of(a), points_of(c), distance);
    } else {
      price_moves(edge, a, c, [&](int p, int q) { return child_.graph.cost(p, q); });
    }
  }

  ATOLL_HD Neighbourhood<int> neighbourhood(int position, int segment) const {
    return {child_.a.order[position], child_.neighbour(position, segment, false),
            child_.neighbour(position, segment, true)};
  }

  // A bit for each side on which the city's edge is fixed.
  ATOLL_HD int fixed_sides(const Neighbourhood<int>& at) const {
    const Graph& graph = child_.graph;
    return int{graph.is_fixed(at.city, at.backward)} | int{graph.is_fixed(at.city, at.forward)} << 1;
  }

  ATOLL_HD Neighbourhood<Point> points_of(const Neighbourhood<int>& at) const {
    const Point* const points = child_.graph.metric.points;
    return {points[at.city], points[at.backward], points[at.forward]};
  }

  template <class City, class Distance>
  ATOLL_HD void price_moves(const NewEdge& edge, const Neighbourhood<City>& a, const Neighbourhood<City>& c,
                            const Distance& distance) {
    const Cost ac = edge.length;
    const Cost cd_backward = distance(c.city, c.backward);
    const Cost cd_forward = distance(c.city, c.forward);
    ATOLL_NO_UNROLL
    for (int b_side = 0; b_side < 2; ++b_side) {
      const Cost ab = distance(a.city, a.on_side(b_side));
      ATOLL_NO_UNROLL
      for (int d_side = 0; d_side < 2; ++d_side) {
        const bool removes_fixed = (((edge.fixed_at_a >> b_side) | (edge.fixed_at_c >> d_side)) & 1) != 0;
        const Cost cost_without_bd = ac - ab - (d_side == 0 ? cd_backward : cd_forward);
        if (removes_fixed | (cost_without_bd + ac > best_.cost)) continue;
        const Cost bd = std::max(ac, distance(a.on_side(b_side), c.on_side(d_side)));
        const PackedKey edges =
            pack_key(edge_code(edge.a_position, b_side), edge_code(edge.c_position, d_side));
        best_ = std::min(best_, {cost_without_bd + bd, edges});
      }
    }
  }

  const Child<Team>& child_;
  PricedKey best_;
};

}  // namespace Atoll::tsp
