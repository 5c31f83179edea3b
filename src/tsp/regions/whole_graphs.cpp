#include "tsp/regions/whole_graphs.hpp"

#include <numeric>
#include <utility>

#include "engine/evolution/permutation.hpp"
#include "tsp/graph/reduction.hpp"
#include "tsp/regions/cycle.hpp"

namespace Atoll::tsp {
namespace {

// Penalties need not be as exact as a bound.
constexpr int kAscentSteps = 200;

}  // namespace

const CandidateGraph& WholeGraphs::plain() {
  if (!plain_) plain_.emplace(symmetric_metric(spec_), spec_.fixed_edges(), kCandidates, threads_);
  return *plain_;
}

bool WholeGraphs::is_tour(const std::vector<int>& order) {
  const Graph& graph = plain().view();
  if (std::ssize(order) != graph.cities || !is_permutation(order.data(), graph.cities)) return false;
  for (int at = 0; at < graph.cities; ++at) {
    const int next = order[graph.after(at)];
    const bool has_other_half = order[at] / 2 == next / 2 || order[at] / 2 == order[graph.before(at)] / 2;
    if (graph.metric.split_cities && (!has_other_half || order[at] % 2 == next % 2)) return false;
  }
  return !spec_.violation_in(spec_.canonical(plain().from_graph(order)));
}

const SearchGraph* WholeGraphs::penalised() {
  if (penalised_) return &penalised_->view();
  if (!ascent_) ascent_.emplace(spec_, threads_, kAscentSteps);
  if (ascent_->step()) return nullptr;

  const std::vector<Cost> by_node = ascent_->penalties();
  Cycle cities(plain().unsplit_cities());
  std::iota(cities.begin(), cities.end(), 0);
  const std::vector<int> numbers = plain().to_graph(cities);
  std::vector<Cost> penalties(numbers.size());
  for (std::size_t node = 0; node < numbers.size(); ++node) penalties[numbers[node]] = by_node[node];
  penalised_.emplace(plain().view(), std::move(penalties), ascent_->precision());
  ascent_.reset();
  return &penalised_->view();
}

}  // namespace Atoll::tsp
