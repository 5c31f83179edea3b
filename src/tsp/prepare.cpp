#include "tsp/prepare.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tsp/eax/eax.hpp"
#include "tsp/eax/sizing.hpp"
#include "tsp/passable.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {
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

// Collective. Only the root rank looks for the tour, since the others' clocks would stop at other moments.
Tour from_root(Communicator& ranks, const std::function<Tour()>& find) {
  return from_bytes<int>(ranks.broadcast(ranks.is_root() ? to_bytes(find()) : Bytes()));
}

}  // namespace

Prepared::Prepared(const TourSpec& spec, Options& options, const Preparation& preparation)
    : whole_(spec),
      options_(options),
      threads_(preparation.placement.threads),
      warm_start_(options.tsp.initial) {
  const bool searches_places = options.tsp.merge.value_or(true) && merge_repeats(preparation);
  if (merged_) warm_start_ = merged_->contract(warm_start_);
  if (searches_places) {
    options.tsp.merge = true;
  } else if (merged_) {
    start_passable(preparation);
    warm_start_ = from_root(preparation.ranks, [&] { return restore(presolve(preparation)).tour(); });
    merged_.reset();
  }
  start_passable(preparation);
}

bool Prepared::merge_repeats(const Preparation& preparation) {
  const Instance& instance = whole_.instance();
  const bool is_asked = options_.tsp.merge.has_value();
  const IdenticalCities identical = find_identical_cities(whole_, threads_);
  const int min_repeats = is_asked ? 1 : std::max(instance.size / kCitiesPerIgnoredRepeat, 1);
  if (instance.size - identical.places < min_repeats) return false;

  const bool has_many_repeats = instance.size >= kMinCitiesPerPlace * identical.places;
  // The classic GA is there to be studied, and gets no help from EAX.
  const bool is_worth_presolving = has_many_repeats && identical.places <= kMaxPlacesToPresolve &&
                                   options_.ga.crossover != Crossover::kOrder;
  const bool may_keep_optimum = instance.norm == Norm::kMatrix || is_always_metric(instance);
  if (is_asked || may_keep_optimum || is_worth_presolving) merged_.emplace(whole_, identical);

  const std::string finding = fmt::format("the {} cities lie at {} places", instance.size, identical.places);
  if (is_asked || (merged_ && merged_->keeps_optimum(threads_))) {
    preparation.observer.note(finding + ", which are searched instead");
    return true;
  }
  if (has_many_repeats)
    preparation.observer.note(
        finding + ", but visiting one twice may be shorter; tsp.merge=true visits each once, and is faster");
  if (!is_worth_presolving) merged_.reset();
  return false;
}

// Collective. Replaces an absent or impassable warm start, if the spec needs that and a better one is found.
void Prepared::start_passable(const Preparation& preparation) {
  if (!lacks_many_roads(spec().instance())) return;
  if (!warm_start_.empty() && Itinerary(spec(), warm_start_).is_passable()) return;
  const Tour found = from_root(preparation.ranks, [&] {
    const auto interrupted = [&] {
      preparation.observer.activity("looking for a passable tour", std::nullopt);
      return preparation.interrupted();
    };
    return find_passable_tour(spec(), options_.seed, interrupted).value_or(Tour());
  });
  if (!found.empty()) warm_start_ = no_longer_than(Itinerary(spec(), found), warm_start_).tour();
}

// A short search of the places on this rank's cores. Unless the run must stop, its result depends on the seed
// alone.
Tour Prepared::presolve(const Preparation& preparation) const {
  if (std::optional<Tour> optimal = trivial_tour(spec())) return std::move(*optimal);
  Placement cores = preparation.placement;
  cores.gpus.clear();
  const int population =
      std::clamp(kPresolveGenes / spec().instance().size, kMinPresolvePopulation, kMaxPresolvePopulation);
  const EaxSettings settings{children_for(spec().graph_cities()), kUsualAdoption, warm_start_};
  return evolve_alone(spec(), cores, options_.seed, population, settings, {}, preparation.interrupted).tour;
}

Itinerary Prepared::restore(const Tour& found) const {
  if (!merged_) return no_longer_than(Itinerary(whole_, whole_.canonical(found), threads_), warm_start_);
  const Itinerary of_places =
      no_longer_than(Itinerary(spec(), spec().canonical(found), threads_), warm_start_);
  return no_longer_than(Itinerary(whole_, merged_->expand(of_places.tour()), threads_), options_.tsp.initial);
}

}  // namespace Atoll::tsp
