// What real stops need before the search: identical places are merged, and a matrix with few roads gets a
// passable tour to start from.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "api/tsp_search.hpp"
#include "support/hash.hpp"
#include "tsp/passable.hpp"
#include "tsp/places.hpp"

namespace Atoll {
namespace {

// Rarer repeats, as chance puts among a million points, cost the search less than a merged copy would.
constexpr int kCitiesPerIgnoredRepeat = 10'000;

// Places that may not be merged are searched beforehand, for a warm start, if they have this many cities each
// on average and are few enough to take a second or so. That search's population holds about this many places
// in all, within the limits.
constexpr int kMinCitiesPerPlace = 2;
constexpr int kMaxPlacesToPresolve = 2000;
constexpr int kPresolveGenes = 50'000;
constexpr int kMinPresolvePopulation = 32;
constexpr int kMaxPresolvePopulation = 256;

// Ends a nested search when the run must stop.
class NestedObserver : public Observer {
 public:
  NestedObserver(Session& session, const StopConditions& stop) : session_(session), stop_(stop) {}
  bool cancelled() override { return session_.interrupts_preparation(stop_); }

 private:
  Session& session_;
  const StopConditions& stop_;
};

// Collective. Only the root rank looks for the tour, since the others' clocks would stop at other moments.
tsp::Tour from_root(Session& session, const std::function<tsp::Tour()>& find) {
  Communicator& ranks = session.communicator();
  return from_bytes<int>(ranks.broadcast(ranks.is_root() ? to_bytes(find()) : Bytes()));
}

// Collective. Replaces an absent or impassable warm start, if the route needs that and a better one is found.
void start_passable(const tsp::Route& route, Options& options, Session& session) {
  tsp::Tour& warm_start = options.tsp.initial;
  if (!tsp::lacks_many_roads(route.instance())) return;
  if (!warm_start.empty() && tsp::Itinerary(route, warm_start).is_passable()) return;
  const tsp::Tour found = from_root(session, [&] {
    const auto interrupted = [&] {
      session.observer().activity("looking for a passable tour", std::nullopt);
      return session.interrupts_preparation(options.stop);
    };
    return tsp::find_passable_tour(route, options.seed, interrupted).value_or(tsp::Tour());
  });
  if (!found.empty()) warm_start = no_longer_than(tsp::Itinerary(route, found), warm_start).tour();
}

// Restates the options that name cities.
void contract_route_options(const tsp::Places& places, TspOptions& options) {
  if (options.start) options.start = places.place_of(*options.start);
  if (options.end) options.end = places.place_of(*options.end);
  options.initial = places.contract(options.initial);
}

class PlaceSolver {
 public:
  PlaceSolver(const tsp::Route& route, const Options& options, Session& session, const OnNewBest& on_new_best)
      : route_(route),
        cities_(route.instance().size),
        options_(options),
        session_(session),
        on_new_best_(on_new_best),
        fingerprint_(Hash().add(route.instance().fingerprint()).add(bytes_of(options.tsp.initial)).value()) {}

  TspResult solve() {
    // Before the ranks' data can lead them to different collective calls.
    session_.check_data(fingerprint_);
    TspResult result = search();
    Options& resolved = result.run.options;
    resolved.tsp.start = options_.tsp.start;
    resolved.tsp.end = options_.tsp.end;
    resolved.tsp.initial = options_.tsp.initial;
    resolved.stop.target = options_.stop.target;
    return result;
  }

 private:
  int threads() const { return session_.placement().threads; }

  TspResult search() {
    // A run that merged has tsp.merge in its checkpoint.
    if (!options_.tsp.merge.value_or(!session_.is_resuming())) return search_whole(options_);
    std::optional<tsp::Places> places;
    find_places(places);
    if (!places) return search_whole(options_);
    if (options_.tsp.merge || places->keeps_optimum(threads())) return search_merged(*places);

    Options options = options_;
    note_not_merged(places->merged().instance().size);
    if (is_worth_presolving(places->merged().instance().size))
      options.tsp.initial = from_root(session_, [&] { return presolve(*places); });
    places.reset();
    return search_whole(std::move(options));
  }

  // Leaves `places` empty where their copy of the instance would be of no use.
  void find_places(std::optional<tsp::Places>& places) const {
    const tsp::Instance& instance = route_.instance();
    const tsp::IdenticalCities identical = tsp::find_identical_cities(route_, threads());
    const int min_repeats = options_.tsp.merge ? 1 : std::max(cities_ / kCitiesPerIgnoredRepeat, 1);
    if (cities_ - identical.places < min_repeats) return;
    const bool may_merge =
        options_.tsp.merge || instance.norm == tsp::Norm::kMatrix || tsp::is_always_metric(instance);
    if (!may_merge && !is_worth_presolving(identical.places)) return note_not_merged(identical.places);
    places.emplace(route_, identical);
  }

  bool has_many_repeats(int places) const { return cities_ >= kMinCitiesPerPlace * places; }

  // The classic GA is there to be studied, and gets no help from EAX.
  bool is_worth_presolving(int places) const {
    return has_many_repeats(places) && places <= kMaxPlacesToPresolve &&
           options_.ga.crossover != Crossover::kOrder;
  }

  void note_not_merged(int places) const {
    if (!has_many_repeats(places)) return;
    session_.observer().note(
        fmt::format("the {} cities lie at {} places, but visiting one twice may be shorter; tsp.merge=true "
                    "visits each once, and is faster",
                    cities_, places));
  }

  TspResult search_whole(Options options) {
    start_passable(route_, options, session_);
    return search_tour(route_, fingerprint_, options, session_, on_new_best_);
  }

  TspResult search_merged(const tsp::Places& places) {
    session_.observer().note(fmt::format("the {} cities lie at {} places, which are searched instead",
                                         cities_, places.merged().instance().size));
    Options options = options_;
    options.tsp.merge = true;
    contract_route_options(places, options.tsp);
    if (options.stop.target) *options.stop.target -= places.added_length();
    start_passable(places.merged(), options, session_);
    OnNewBest on_new_best;
    if (on_new_best_)
      on_new_best = [&](const tsp::Itinerary& best) { on_new_best_(expand(places, best.tour())); };

    TspResult result = search_tour(places.merged(), fingerprint_, options, session_, on_new_best);
    const tsp::Itinerary answer = expand(places, result.order);
    result.order = answer.tour();
    result.length = static_cast<double>(answer.length());
    result.passable = answer.is_passable();
    for (GenerationSummary& generation : result.run.history) {
      generation.best += places.added_length();
      generation.mean += places.added_length();
    }
    return result;
  }

  // A short search of the places on this rank's cores. Unless the run must stop, its result depends on the
  // seed alone.
  tsp::Tour presolve(const tsp::Places& places) const {
    Options options;
    options.seed = options_.seed;
    options.device = DeviceKind::kCpu;
    options.threads = threads();
    options.ga.population = std::clamp(kPresolveGenes / places.merged().instance().size,
                                       kMinPresolvePopulation, kMaxPresolvePopulation);
    options.tsp.route = options_.tsp.route;
    options.tsp.start = options_.tsp.start;
    options.tsp.end = options_.tsp.end;
    options.tsp.initial = options_.tsp.initial;
    options.tsp.method = TspMethod::kWhole;
    contract_route_options(places, options.tsp);

    NestedObserver observer(session_, options_.stop);
    Communicator alone;
    Session session(options, observer, alone);
    start_passable(places.merged(), options, session);
    return expand(places, search_tour(places.merged(), fingerprint_, options, session, {}).order).tour();
  }

  tsp::Itinerary expand(const tsp::Places& places, const tsp::Tour& tour) const {
    return no_longer_than(tsp::Itinerary(route_, places.expand(tour), threads()), options_.tsp.initial);
  }

  const tsp::Route& route_;
  int cities_;
  const Options& options_;
  Session& session_;
  const OnNewBest& on_new_best_;
  std::uint64_t fingerprint_;
};

}  // namespace

TspResult search_places(const tsp::Route& route, const Options& options, Session& session,
                        const OnNewBest& on_new_best) {
  return PlaceSolver(route, options, session, on_new_best).solve();
}

}  // namespace Atoll
