#include "tsp/tour_spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "support/errors.hpp"

namespace Atoll::tsp {

TourSpec::TourSpec(const Instance& instance, bool open, int start, int end)
    : instance_(instance),
      metric_(instance.metric()),
      directed_(instance.directed()),
      open_(open),
      start_(start),
      end_(end),
      fixed_edges_(instance.fixed_edges) {
  for (Edge& edge : fixed_edges_) {
    if (!directed_ && edge.first > edge.second) std::swap(edge.first, edge.second);
  }
  std::ranges::sort(fixed_edges_);
  fixed_edges_.erase(std::unique(fixed_edges_.begin(), fixed_edges_.end()), fixed_edges_.end());
  if (open && start != kNoCity) fixed_edges_.emplace_back(dummy_city(), start);
  if (open && end != kNoCity) fixed_edges_.emplace_back(end, dummy_city());
  check_fixed_edges();
}

void TourSpec::check_fixed_edges() const {
  if (fixed_edges_.empty()) return;
  const int cities = instance_.size + int{open_};
  std::vector<int> leaving(cities);
  std::vector<int> arriving(cities);
  std::vector<int> far_end(cities);  // of the chain of fixed edges that ends at a city
  std::iota(far_end.begin(), far_end.end(), 0);
  for (const Edge& edge : fixed_edges_) {
    const auto [from, to] = edge;
    ++leaving[from];
    ++arriving[to];
    const bool crowded = directed_ ? leaving[from] > 1 || arriving[to] > 1
                                   : leaving[from] + arriving[from] > 2 || leaving[to] + arriving[to] > 2;
    if (crowded)
      throw InputError(fmt::format("{} is one fixed edge too many at its city; remove one", describe(edge)));
    const bool completes_tour = &edge == &fixed_edges_.back() && std::ssize(fixed_edges_) == cities;
    if (far_end[from] == to && !completes_tour) {
      throw InputError(
          fmt::format("{} closes a loop of fixed edges that leaves cities out; remove one", describe(edge)));
    }
    const int first = far_end[from];
    const int last = far_end[to];
    far_end[first] = last;
    far_end[last] = first;
  }
}

std::string TourSpec::describe(const Edge& edge) const {
  if (edge.first == dummy_city()) return fmt::format("the start at city {}", edge.second + 1);
  if (edge.second == dummy_city()) return fmt::format("the end at city {}", edge.first + 1);
  return fmt::format("the fixed edge {} {}", edge.first + 1, edge.second + 1);
}

std::optional<std::string> TourSpec::violation_in(const Tour& tour) const {
  Tour cycle = tour;
  if (open_) cycle.push_back(dummy_city());
  std::vector<int> next(cycle.size());
  for (std::size_t i = 0; i < cycle.size(); ++i) next[cycle[i]] = cycle[(i + 1) % cycle.size()];
  for (const Edge& edge : fixed_edges_) {
    if (next[edge.first] != edge.second && (directed_ || next[edge.second] != edge.first))
      return "it lacks " + describe(edge);
  }
  return std::nullopt;
}

Tour TourSpec::canonical(Tour cycle) const {
  if (open_ && std::ssize(cycle) == instance_.size) cycle.push_back(dummy_city());
  std::rotate(cycle.begin(), std::ranges::find(cycle, open_ ? dummy_city() : std::max(start_, 0)),
              cycle.end());
  if (!directed_ && cycle.size() > 2) {
    const bool backwards = open_ && start_ != kNoCity ? cycle[1] != start_
                           : end_ != kNoCity          ? cycle.back() != end_
                                                      : cycle[1] > cycle.back();
    if (backwards) std::reverse(cycle.begin() + 1, cycle.end());
  }
  if (open_) cycle.erase(cycle.begin());
  return cycle;
}

}  // namespace Atoll::tsp
