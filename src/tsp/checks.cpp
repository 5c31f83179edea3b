#include "tsp/checks.hpp"

#include <fmt/core.h>

#include "engine/evolution/permutation.hpp"
#include "geo/checks.hpp"
#include "geo/completion.hpp"
#include "tsp/regions/pass.hpp"

namespace Atoll::tsp {
namespace {

bool is_city(int city, const Instance& instance) { return 0 <= city && city < instance.size; }

void check_instance(const Instance& instance) {
  geo::check_form(instance, {"city", "cities"});
  for (const auto& [from, to] : instance.fixed_edges) {
    if (is_city(from, instance) && is_city(to, instance)) continue;
    throw InputError(fmt::format("a fixed edge joins cities {} and {}; give numbers from 0 to {}", from, to,
                                 instance.size - 1));
  }
}

void check_city(const char* option, const std::optional<int>& city, const Instance& instance) {
  if (!city || is_city(*city, instance)) return;
  throw OptionError(option,
                    fmt::format("there is no city {}; give a number from 0 to {}", *city, instance.size - 1));
}

void check_warm_start(const TourSpec& spec, const Tour& tour) {
  const int cities = spec.instance().size;
  if (std::ssize(tour) != cities || !is_permutation(tour.data(), cities))
    throw OptionError("tsp.initial", fmt::format("it must list each city from 0 to {} once", cities - 1));
  if (const auto violation = spec.violation_in(tour))
    throw OptionError("tsp.initial", *violation + "; start from a tour that has it");
}

// TSPLIB says that they are one-way where the distances are. Elsewhere people take them for neighbours in any
// order.
void check_edge_directions(const TourSpec& spec, const DataChecks& checks) {
  const Instance& instance = spec.instance();
  if (!spec.directed() || instance.fixed_edges.empty() || instance.declared == geo::Declared::kAll) return;
  checks.refuse("edge-direction", "",
                "the distances are one-way, so a fixed edge would be travelled only from its first city to "
                "its second; make the matrix symmetric, or give each edge in its direction");
}

}  // namespace

void check_options(const Options& options) {
  const TspOptions& tsp = options.tsp;
  check_bounds("tsp.children", tsp.children, kChildrenBounds);
  check_bounds("tsp.adoption", tsp.adoption, bounds::kFraction);
  const Crossover crossover = options.ga.crossover.value_or(Crossover::kEax);
  const bool is_classic = crossover == Crossover::kOrder;
  const bool has_regions = tsp.method == TspMethod::kRegions;
  refuse_if(tsp.route == RouteKind::kClosed && tsp.end, "tsp.end",
            "a closed route ends where it starts; add tsp.route=open");
  refuse_if(crossover != Crossover::kEax && !is_classic, "ga.crossover",
            "that is for weights; tours take eax or order");
  refuse_if(is_classic && tsp.route == RouteKind::kOpen, "ga.crossover", "open routes need ga.crossover=eax");
  blaming("tsp.passes", [&] { parse_schedule(tsp.passes.value_or("")); });
  refuse_if(is_classic && (has_regions || tsp.passes), "ga.crossover",
            "regions and passes need ga.crossover=eax");
  refuse_if(has_regions && options.islands.count > 1, "islands.count",
            "tsp.method=regions improves a single tour; remove one of the two");
  check_common_options(options);
}

void check_batch_options(const Options& options) {
  const TspOptions& tsp = options.tsp;
  check_bounds("batch.seeds", options.batch.seeds, kSeedsBounds);
  refuse_if(!options.stop.converged.value_or(true), "stop.converged",
            "a batch's runs end when they converge; set batch.seeds for more runs");
  check_options(options);
  refuse_if(options.ga.crossover == Crossover::kOrder, "ga.crossover", "a batch takes eax");
  refuse_if(options.islands.count > 1, "islands.count",
            "each run of a batch is one island; set batch.seeds for more runs");
  refuse_if(tsp.method == TspMethod::kRegions || tsp.passes, tsp.passes ? "tsp.passes" : "tsp.method",
            "a batch evolves each tour whole; remove it");
  refuse_if(options.stop.target.has_value(), "stop.target",
            "the instances of a batch have no common target; remove it");
}

TourSpec spec_of(const Instance& instance, const Options& options) {
  const bool open = options.tsp.route == RouteKind::kOpen;
  const int start = options.tsp.start.value_or(kNoCity);
  const int end = options.tsp.end.value_or(kNoCity);
  const geo::Zeros zeros = geo::zeros_of(instance, options.data_checks());
  if (!geo::needs_completion(instance, zeros)) return TourSpec(instance, open, start, end);
  const auto completed = std::make_shared<Instance>(instance);
  geo::complete(*completed, zeros);
  return {completed, open, start, end};
}

TourSpec checked_spec(const Instance& instance, const Options& options) {
  const TspOptions& tsp = options.tsp;
  check_options(options);
  check_instance(instance);
  check_city("tsp.start", tsp.start, instance);
  check_city("tsp.end", tsp.end, instance);
  refuse_if(tsp.end && tsp.end == tsp.start && instance.size > 1, "tsp.end",
            "this is also the start; for a round trip, set tsp.route=closed");
  TourSpec spec = spec_of(instance, options);
  const DataChecks checks = options.data_checks();
  if (instance.norm == Norm::kMatrix) {
    geo::check_matrix(spec.instance(), spec.metric(), checks);
  } else {
    geo::check_points(instance, spec.metric(), checks, "tsp");
  }
  check_edge_directions(spec, checks);
  if (!tsp.initial.empty()) check_warm_start(spec, tsp.initial);
  return spec;
}

}  // namespace Atoll::tsp
