#include "api/tsp.hpp"

#include "api/tsp_bound.hpp"
#include "api/tsp_search.hpp"
#include "api/tsp_session.hpp"

namespace Atoll {
namespace {

// The most of a run's time that its bound may take. The tour matters more.
constexpr double kBoundShare = 0.25;

// So few cities are solved sooner than threads or a GPU are started.
constexpr int kMaxCitiesOnOneThread = 20;

Options with_hardware_for(const tsp::Instance& instance, Options options) {
  const bool is_set = options.device || !options.gpus.empty() || options.gpus_per_node;
  if (instance.size > kMaxCitiesOnOneThread || options.ga.population || options.ga.crossover) return options;
  if (!is_set) options.device = DeviceKind::kCpu;
  resolve(options.threads, 1);
  return options;
}

}  // namespace

TspResult solve(const tsp::Route& route, const Options& options, Session& session,
                const std::function<void(const tsp::Itinerary&)>& on_new_best) {
  check_warm_start(route, options.tsp.initial);
  // The bound comes first, so that a run has it whatever stops the search.
  std::optional<double> bound;
  if (options.tsp.bound.value_or(false)) bound = lower_bound(route, options.stop, kBoundShare, session);
  TspResult result = search_places(route, options, session, on_new_best);
  result.lower_bound = bound;
  if (bound && result.passable) result.gap = optimality_gap(route, result.length, *bound);
  return result;
}

TspResult solve(const tsp::Instance& instance, const Options& options, Observer& observer,
                Communicator* communicator) {
  TspResult result;
  run_collectively(communicator, [&](Communicator& ranks) {
    const tsp::Route route = make_route(instance, options);
    Session session(with_hardware_for(instance, options), observer, ranks);
    result = solve(route, options, session);
  });
  return result;
}

double lower_bound(const tsp::Instance& instance, const Options& options, Observer& observer,
                   Communicator* communicator) {
  double bound = 0;
  run_collectively(communicator, [&](Communicator& ranks) {
    const tsp::Route route = make_route(instance, options);
    Session session(options_for_bound(options), observer, ranks);
    session.check_data(instance.fingerprint());
    bound = lower_bound(route, options.stop, 1, session);
  });
  return bound;
}

}  // namespace Atoll
