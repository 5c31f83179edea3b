#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "api/checks.hpp"
#include "api/tsp_session.hpp"
#include "report/bound_text.hpp"
#include "run/job.hpp"
#include "run/tsp_input.hpp"
#include "run/tsp_results.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll {
namespace {

void check_tsp(const Config& config, const Options& options) {
  check_tsp_options(with_placeholder_ends(config, options));
}

// Adds the fields of result.json, and tells the user.
void report_bound(double bound, std::optional<double> gap, bool whole, Json& fields, Observer& observer) {
  fields["lower_bound"] = whole ? Json(static_cast<Cost>(bound)) : Json(bound);
  fields["gap"] = gap ? Json(*gap) : Json(nullptr);
  observer.note("the lower bound is " + bound_text(bound) +
                (gap ? ", so the tour is " + gap_text(*gap) : ""));
}

Json tsp_fields(const tsp::Itinerary& itinerary) {
  const tsp::Instance& instance = itinerary.route().instance();
  const Json length = itinerary.is_whole() ? Json(static_cast<Cost>(itinerary.length()))
                                           : Json(static_cast<double>(itinerary.length()));
  return {{"best", length},
          {"instance", instance.name},
          {"cities", instance.size},
          {"passable", itinerary.is_passable()}};
}

JobOutput run_tsp(const Config& config, Options options, Session& session,
                  const std::filesystem::path& folder) {
  const int threads = session.placement().threads;
  const Stopwatch reading;
  const tsp::ParseResult parsed = read_instance(config, session.observer(), threads);
  const tsp::Instance& instance = parsed.instance;
  if (std::optional<double>& budget = options.stop.seconds) {
    const double root_seconds = session.communicator().all_gather_values(reading.seconds()).front();
    budget = budget_before_writing(*budget, instance.size, root_seconds);
  }
  const tsp::Route route = read_route(config, instance, options);
  session.observer().note(fmt::format("read {} cities as {}{}", instance.size, parsed.as,
                                      route.directed() ? ", with one-way distances" : ""));
  if (config.has("tsp.initial"))
    options.tsp.initial = tsp::read_tour(config.text("tsp.initial"), instance.size).tour;

  TspResult result =
      solve(route, options, session, [&](const tsp::Itinerary& best) { write_tour(best, folder); });
  if (!session.communicator().is_root()) return {std::move(result.run)};

  const tsp::Itinerary itinerary(route, std::move(result.order), threads);
  write_tour(itinerary, folder);
  std::optional<RouteRecord> record = write_route(itinerary, parsed.extra_columns, folder, threads);
  if (!record) session.observer().warn("Ctrl-C left no time for the route's files; the tour is in best.tour");
  Json fields = tsp_fields(itinerary);
  if (const auto& passes = result.run.options.tsp.passes) fields["passes"] = *passes;
  if (result.lower_bound)
    report_bound(*result.lower_bound, result.gap, itinerary.is_whole(), fields, session.observer());
  JobOutput output{std::move(result.run), std::move(fields), itinerary.length_text() + "\n"};
  output.unfinished = !record;
  output.route = std::move(record).value_or(RouteRecord());
  return output;
}

}  // namespace

Job tsp_job() { return {check_tsp, run_tsp}; }

}  // namespace Atoll
