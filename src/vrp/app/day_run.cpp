#include "vrp/app/day_run.hpp"

#include <fmt/core.h>

#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "vrp/io/clock.hpp"
#include "vrp/io/day_files.hpp"
#include "vrp/io/plan_json.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/rich/solve.hpp"

namespace Atoll::vrp {
namespace {

// For checking the routes, and writing their files and the report.
constexpr double kWritingSecondsPerStop = 6e-5;

// The answer in the user's units, for result.json.
Json figures_of(const LabelledDay& labelled, const rich::Audit& audit, const Json& summary) {
  Json fields{{"best", summary.at("cost")},
              {"vehicles", summary.at("routes")},
              {"unassigned", summary.at("unassigned")}};
  if (labelled.has_metres && summary.contains("distance"))
    fields["kilometres"] = summary.at("distance").get<double>() / kKilometre;
  if (labelled.has_seconds) {
    double seconds = 0;
    for (const rich::Timetable& table : audit.timetables)
      seconds += table.steps.empty() ? 0 : table.steps.back().arrival - table.steps.front().arrival;
    fields["hours"] = std::round(seconds) / kHour;
    fields["estimated"] = !labelled.estimate.empty();
  }
  fields["longest_workload"] = Json::parse(cost_text(audit.plan.longest_workload));
  return fields;
}

void tell(const LabelledDay& labelled, const rich::Audit& audit, const Json& figures, Observer& observer) {
  std::string line =
      fmt::format("{} of {} vehicles", figures.at("vehicles").get<int>(), labelled.vehicles.size());
  if (figures.contains("kilometres"))
    line += fmt::format(", {:.1f} km", figures.at("kilometres").get<double>());
  if (figures.contains("hours")) line += fmt::format(", {:.1f} hours", figures.at("hours").get<double>());
  observer.note(labelled.estimate.empty() ? line : line + ". " + labelled.estimate);
  std::vector<std::string> reasons;
  for (const auto& [stop, reason] : audit.plan.left_out) {
    if (reason != Reason::kPrize)
      reasons.push_back(fmt::format("{}: {}", labelled.day.stops[stop].name, rich::words_of(reason)));
  }
  if (!reasons.empty()) observer.warn("unassigned.csv has what is left out: " + summarise(reasons));
}

// Returns the plan's summary.
Json write_plan(const LabelledDay& labelled, const rich::Audit& audit, const std::filesystem::path& folder) {
  if (labelled.format == DayFormat::kVrplib) {
    Routes routes = audit.plan.routes;
    while (routes.size() > 1 && routes.back().empty()) routes.pop_back();
    write_file(folder / "best.sol", format_solution(routes, audit.plan.cost));
  }
  const Json plan = plan_document(labelled, audit);
  write_file(folder / "plan.json", json_text(plan) + '\n');
  return plan.at("summary");
}

}  // namespace

Output run_day(LabelledDay labelled, Settings& settings, Session& session,
               const std::filesystem::path& folder) {
  Options& options = settings.options;
  Observer& observer = session.observer();
  const std::vector<Day::Stop>& stops = labelled.day.stops;
  const auto customers = std::ssize(stops) - std::ranges::count(stops, Day::Kind::kReload, &Day::Stop::kind);
  observer.note(
      fmt::format("read {} stops{}{}", customers, labelled.reading.empty() ? "" : ": ", labelled.reading));
  std::optional<NamedText> earlier;
  if (settings.initial) earlier = {read_text(*settings.initial, kAlwaysUtf8), *settings.initial};
  start_from(earlier, settings, labelled, observer);
  session.reserve(kWritingSecondsPerStop * static_cast<double>(customers));

  const rich::Audit audit = rich::search_day(
      labelled.day, options, session, [&](const rich::Audit& best) { write_plan(labelled, best, folder); });
  // A run that is interrupted may yet find a solution.
  if (!is_interruption(session.summary().stopped_by)) rich::require_complete(audit);
  if (!session.communicator().is_root()) return {};

  Output output{routing_fields(options.vrp, settings.file.value().stem(), static_cast<int>(customers))};
  if (!audit.omissions.empty()) {
    observer.warn("there is no solution yet: in the best routes, " + audit.omissions.front());
    return output;
  }
  const Json figures = figures_of(labelled, audit, write_plan(labelled, audit, folder));
  write_file(folder / "routes.csv", format_steps(labelled, audit));
  write_file(folder / "unassigned.csv", format_left_out(labelled, audit));
  if (labelled.is_on_globe && is_placed(labelled))
    write_file(folder / "routes.geojson", format_day_geojson(labelled, audit));
  tell(labelled, audit, figures, observer);
  output.fields.update(figures);
  output.text = cost_text(figures.at("best").get<double>()) + "\n";
  return output;
}

Json routing_fields(const VrpOptions& options, const std::string& name, int customers) {
  return {{"best", nullptr},
          {"population", options.members.value_or(1)},
          {"instance", name},
          {"customers", customers},
          {"vehicles", 0},
          {"unassigned", customers},
          {"cooled_by", options.cooling ? "generations" : "clock"}};
}

}  // namespace Atoll::vrp
