#include "api/tsp.hpp"

#include "api/tsp_search.hpp"
#include "api/tsp_session.hpp"

namespace Atoll {

TspResult solve(const tsp::Route& route, const Options& options, Session& session,
                const std::function<void(const tsp::Itinerary&)>& on_new_best) {
  check_warm_start(route, options.tsp.initial);
  return search_places(route, options, session, on_new_best);
}

TspResult solve(const tsp::Instance& instance, const Options& options, Observer& observer,
                Communicator* communicator) {
  TspResult result;
  run_collectively(communicator, [&](Communicator& ranks) {
    const tsp::Route route = make_route(instance, options);
    Session session(options, observer, ranks);
    result = solve(route, options, session);
  });
  return result;
}

}  // namespace Atoll
