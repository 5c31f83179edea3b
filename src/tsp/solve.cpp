#include "tsp/solve.hpp"

#include "tsp/checks.hpp"
#include "tsp/lower_bound.hpp"
#include "tsp/search.hpp"

namespace Atoll {
namespace {

// So few cities are solved sooner than threads or a GPU are started.
constexpr int kMaxCitiesOnOneThread = 20;

void choose_hardware(const tsp::Instance& instance, Options& options) {
  if (instance.size > kMaxCitiesOnOneThread || options.ga.population || options.ga.crossover) return;
  if (options.gpus.empty() && !options.gpus_per_node) resolve(options.device, DeviceKind::kCpu);
  resolve(options.threads, 1);
}

}  // namespace

TspResult solve(const tsp::Instance& instance, const Options& options, Observer& observer,
                Communicator* communicator) {
  std::optional<tsp::TourSpec> spec;
  const auto check = [&](Options& checked) {
    spec.emplace(tsp::checked_spec(instance, checked));
    choose_hardware(instance, checked);
  };
  return solve_in_new_session(
      options, observer, communicator, check, [&](Options& resolved, Session& session) {
        const auto [itinerary, bound, gap] = search_tour(spec.value(), resolved, session);
        const auto length = static_cast<double>(itinerary.length());
        return TspResult{itinerary.tour(), length, itinerary.is_passable(), {}, bound, gap};
      });
}

double lower_bound(const tsp::Instance& instance, const Options& options, Observer& observer,
                   Communicator* communicator) {
  double bound = 0;
  run_collectively(communicator, [&](Communicator& ranks) {
    const tsp::TourSpec spec = tsp::checked_spec(instance, options);
    const CommonOptions on_cpu = tsp::options_for_bound(options);
    Session session(on_cpu, observer, ranks);
    session.check_data(instance.fingerprint());
    bound = lower_bound(spec, options.stop, 1, session);
  });
  return bound;
}

}  // namespace Atoll
