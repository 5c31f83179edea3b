#include "api/tsp_search.hpp"
#include "support/hash.hpp"

namespace Atoll {

TspResult search_places(const tsp::Route& route, const Options& options, Session& session,
                        const OnNewBest& on_new_best) {
  const std::uint64_t fingerprint =
      Hash().add(route.instance().fingerprint()).add(bytes_of(options.tsp.initial)).value();
  return search_tour(route, fingerprint, options, session, on_new_best);
}

}  // namespace Atoll
