#include "tsp/regions/region.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "tsp/regions/exchanges.hpp"

namespace Atoll::tsp {

Region::Region(const Graph& whole, const Partition& partition, int index, int candidates, int threads)
    : index_(index), is_alone_(partition.regions() == 1) {
  std::vector<int> cities = partition.cities_of(index);
  const auto count = static_cast<int>(cities.size());
  std::vector<int> cycle(count);  // the place in `cities` of each of the region's
  std::iota(cycle.begin(), cycle.end(), 0);

  if (const auto dummy = std::ranges::find(cities, whole.metric.dummy_city); dummy != cities.end()) {
    std::swap(cycle[dummy - cities.begin()], cycle.back());  // a graph's dummy city is its last
    std::swap(*dummy, cities.back());
  }
  std::vector<Edge> outside;
  for (const int offset : partition.path_offsets(index)) {
    if (offset > 0) outside.emplace_back(cycle[offset - 1], cycle[offset % count]);
  }
  order_ = graph_.emplace(whole.metric, cities, outside, candidates, threads).to_graph(cycle);
}

RegionTour Region::solution(std::vector<int> order, std::int64_t evaluations) const {
  const Cost gain = graph().length_of(order_.data()) - graph().length_of(order.data());
  if (gain < 0 || (gain == 0 && !is_alone_)) return {index_, evaluations};

  // The first city and the last are joined by a fixed edge, at which the order is opened.
  std::rotate(order.begin(), std::ranges::find(order, order_.front()), order.end());
  if (order.back() != order_.back()) std::reverse(order.begin() + 1, order.end());
  std::vector<Exchange> exchanges = find_exchanges(graph(), order, gain);

  std::vector<int> numbers(order_.size());
  for (int number = 0; number < std::ssize(order_); ++number) numbers[order_[number]] = number;
  for (int& city : order) city = numbers[city];
  return {index_, evaluations, gain, std::move(order), std::move(exchanges)};
}

}  // namespace Atoll::tsp
