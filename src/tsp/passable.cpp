#include "tsp/passable.hpp"

#include <algorithm>
#include <vector>

#include "tsp/hamiltonian.hpp"

namespace Atoll::tsp {
namespace {

// The spec as an undirected graph. With one-way distances, city c has the vertex c to arrive at and c +
// cities to leave from, which a fixed edge joins.
class RoadGraph {
 public:
  explicit RoadGraph(const TourSpec& spec)
      : spec_(spec),
        cities_(spec.instance().size + int{spec.open()}),
        departures_(spec.directed() ? cities_ : 0) {}

  int vertices() const { return cities_ + departures_; }

  HamiltonianProblem problem() const {
    HamiltonianProblem problem;
    for (int vertex = 0; vertex < vertices(); ++vertex) problem.neighbours.push_back(neighbours_of(vertex));
    for (const auto& [from, to] : spec_.fixed_edges())
      problem.fixed_edges.emplace_back(departures_ + from, to);
    for (int city = 0; city < departures_; ++city) problem.fixed_edges.emplace_back(city, departures_ + city);
    return problem;
  }

  Tour tour_of(std::vector<int> cycle) const {
    if (spec_.directed()) {
      std::rotate(cycle.begin(), std::ranges::find(cycle, 0), cycle.end());
      if (cycle[1] != departures_) std::ranges::reverse(cycle);
      std::erase_if(cycle, [&](int vertex) { return vertex >= cities_; });
    }
    return spec_.canonical(std::move(cycle));
  }

 private:
  // The dummy city counts as the farthest neighbour, since only two cities can have it.
  double length(int from, int to) const {
    if (from == spec_.dummy_city() || to == spec_.dummy_city()) return kNoRoad - 1;
    return spec_.metric().between(from, to);
  }

  // The nearest come first.
  std::vector<int> neighbours_of(int vertex) const {
    const bool leaves = vertex >= departures_;
    const int city = leaves ? vertex - departures_ : vertex;
    std::vector<std::pair<double, int>> roads;
    for (int other = 0; other < cities_; ++other) {
      const double distance = leaves ? length(city, other) : length(other, city);
      if (other != city && distance < kNoRoad)
        roads.emplace_back(distance, leaves ? other : departures_ + other);
    }
    const auto preferred = std::min<std::ptrdiff_t>(kPreferredNeighbours, std::ssize(roads));
    std::partial_sort(roads.begin(), roads.begin() + preferred, roads.end());
    std::vector<int> neighbours(roads.size());
    std::ranges::transform(roads, neighbours.begin(), &std::pair<double, int>::second);
    return neighbours;
  }

  const TourSpec& spec_;
  int cities_;      // with the dummy city
  int departures_;  // the first vertex to leave from
};

}  // namespace

bool lacks_many_roads(const Instance& instance) {
  if (instance.norm != Norm::kMatrix) return false;
  const std::size_t cities = instance.size;
  std::vector<int> missing_in(cities);
  std::vector<int> missing_out(cities);
  for (std::size_t from = 0; from < cities; ++from) {
    for (std::size_t to = 0; to < cities; ++to) {
      const int missing = int{instance.matrix[from * cities + to] >= kNoRoad};
      missing_out[from] += missing;
      missing_in[to] += missing;
    }
  }
  return 2 * std::max(std::ranges::max(missing_in), std::ranges::max(missing_out)) >= instance.size - 1;
}

std::optional<Tour> find_passable_tour(const TourSpec& spec, std::uint64_t seed,
                                       const std::function<bool()>& interrupted) {
  const RoadGraph graph(spec);
  if (spec.instance().size < 3) return std::nullopt;
  std::optional<std::vector<int>> cycle = find_hamiltonian_cycle(graph.problem(), seed, interrupted);
  return cycle ? std::optional(graph.tour_of(std::move(*cycle))) : std::nullopt;
}

}  // namespace Atoll::tsp
