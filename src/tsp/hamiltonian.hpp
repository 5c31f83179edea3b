// A heuristic for the Hamiltonian cycle problem in undirected graphs.
//
// Vertices of degree two first force their edges. The search then keeps a 2-factor, a set of cycles that
// covers every vertex, and exchanges the edges of random alternating cycles until a single cycle is left.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

namespace Atoll::tsp {

struct HamiltonianProblem {
  // By vertex, the preferred ones first. Each edge is listed at both ends.
  std::vector<std::vector<int>> neighbours;
  // The cycle must have these, listed above or not. They must form paths, or one cycle through all vertices.
  std::vector<std::pair<int, int>> fixed_edges;
};

// The search prefers this many of a vertex's neighbours.
inline constexpr int kPreferredNeighbours = 8;

// Returns the vertices, of which there must be at least three, in the order of a cycle. Returns nothing if
// there is no such cycle, if none was found in time quadratic in the vertices, or once `interrupted` says so.
std::optional<std::vector<int>> find_hamiltonian_cycle(HamiltonianProblem problem, std::uint64_t seed,
                                                       const std::function<bool()>& interrupted);

}  // namespace Atoll::tsp
