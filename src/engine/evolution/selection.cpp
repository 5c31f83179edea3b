#include "engine/evolution/selection.hpp"

#include <algorithm>
#include <functional>
#include <numeric>

namespace Atoll {
namespace {

template <class Order>
std::vector<int> leading(std::span<const Cost> costs, int count, Order before) {
  std::vector<int> chosen(std::min<std::size_t>(count, costs.size()));
  std::vector<int> all(costs.size());
  std::iota(all.begin(), all.end(), 0);
  std::partial_sort_copy(all.begin(), all.end(), chosen.begin(), chosen.end(), [&](int a, int b) {
    return costs[a] == costs[b] ? a < b : before(costs[a], costs[b]);
  });
  return chosen;
}

}  // namespace

std::vector<int> fittest(std::span<const Cost> costs, int count) {
  return leading(costs, count, std::less());
}

std::vector<int> least_fit(std::span<const Cost> costs, int count) {
  return leading(costs, count, std::greater());
}

double mean_of(std::span<const Cost> costs) {
  // Summing offsets keeps the mean of equal costs exact however large they are.
  double excess = 0;
  for (const Cost cost : costs) excess += static_cast<double>(cost - costs[0]);
  return static_cast<double>(costs[0]) + excess / static_cast<double>(costs.size());
}

Selector::Selector(std::span<const Cost> costs, Selection method, int tournament_size)
    : costs_(costs), tournament_size_(tournament_size) {
  if (method != Selection::kRoulette) return;
  // Windowing: fitness is measured from the worst individual, which keeps up the pressure as costs converge.
  const Cost worst = std::ranges::max(costs);
  double total = 0;
  wheel_.reserve(costs.size());
  for (const Cost cost : costs) wheel_.push_back(total += static_cast<double>(worst - cost + 1));
}

int Selector::pick(Random& random) const {
  if (!wheel_.empty()) {
    const double spin = random.precise_unit() * wheel_.back();
    return static_cast<int>(std::upper_bound(wheel_.begin(), wheel_.end() - 1, spin) - wheel_.begin());
  }
  const auto size = static_cast<int>(costs_.size());
  int winner = random.below(size);
  for (int round = 1; round < tournament_size_; ++round) {
    const int rival = random.below(size);
    if (std::pair(costs_[rival], rival) < std::pair(costs_[winner], winner)) winner = rival;
  }
  return winner;
}

}  // namespace Atoll
