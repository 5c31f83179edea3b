#include "tsp/lattice.hpp"

#include "tsp/graph/candidate_graph.hpp"

namespace Atoll::tsp {
namespace {

// Chance ties and rows of pins give fewer than this, and EAX needs no help with them.
constexpr double kMinTiedShare = 0.4;
// Distances tie within one part in this many, since real coordinates are not exact.
constexpr Cost kTiePrecision = 1'000'000;

}  // namespace

bool lies_on_lattice(const Metric& metric, int threads) {
  const CandidateGraph candidates(metric, {}, kCandidateGroup, threads);
  const Graph& graph = candidates.view();
  int tied = 0;
  for (int city = 0; city < graph.cities; ++city) {
    const Cost nearest = graph.candidate_distances[graph.candidate_slot(city, 0)];
    const Cost third = graph.candidate_distances[graph.candidate_slot(city, 2)];
    if (third - nearest <= nearest / kTiePrecision) ++tied;
  }
  return tied >= kMinTiedShare * graph.cities;
}

}  // namespace Atoll::tsp
