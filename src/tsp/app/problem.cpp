#include "tsp/app/problem.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "io/headings.hpp"
#include "support/text.hpp"
#include "tsp/app/batch_results.hpp"
#include "tsp/app/input.hpp"
#include "tsp/app/results.hpp"
#include "tsp/checks.hpp"
#include "tsp/io/tour_file.hpp"
#include "tsp/regions/pass.hpp"
#include "tsp/search.hpp"

namespace Atoll::tsp {
namespace {

// A run of passes has no one population, so result.json gives its largest.
int largest_population(const std::string& passes) {
  int largest = static_cast<int>(bounds::kPopulation.min);
  for (const Pass& pass : parse_schedule(passes)) {
    if (pass.solver == PassSolver::kEax) largest = std::max(largest, pass.effort);
  }
  return largest;
}

Json tour_fields(const Answer& answer, const Options& options) {
  const Itinerary& itinerary = answer.itinerary;
  const Instance& instance = itinerary.spec().instance();
  const auto in_units = [&](long double length) {
    return itinerary.is_whole() ? Json(static_cast<Cost>(length)) : Json(static_cast<double>(length));
  };
  Json fields{
      {"best", in_units(itinerary.length())},
      {"population", options.ga.population.value_or(largest_population(options.tsp.passes.value_or("")))},
      {"instance", instance.name},
      {"cities", instance.size},
      {"passable", itinerary.is_passable()}};
  if (options.tsp.passes) fields["passes"] = *options.tsp.passes;
  if (answer.lower_bound) {
    fields["lower_bound"] = in_units(*answer.lower_bound);
    fields["gap"] = answer.gap ? Json(*answer.gap) : Json(nullptr);
  }
  return fields;
}

// A table with loads or windows is more likely a fleet's.
void point_to_fleets(const std::vector<ExtraColumn>& columns, Observer& observer) {
  const auto found = std::ranges::find_if(columns, [](const ExtraColumn& column) {
    return mentions(column.heading, {"DEMAND", "LOAD", "WEIGHT", "KG", "VOLUME", "PALLETS", "PARCELS",
                                     "BOXES", "QUANTITY", "QTY", "WINDOW", "SLOT", "EARLIEST", "LATEST",
                                     "OPENS", "CLOSES", "READY", "DUE", "DEADLINE"}) ||
           (mentions(column.heading, {"FROM", "TO", "UNTIL", "START", "END"}) &&
            std::ranges::any_of(column.cells,
                                [](const std::string& cell) { return cell.find(':') != std::string::npos; }));
  });
  if (found == columns.end()) return;
  observer.note(
      fmt::format("column {} may hold loads or time windows, which a tour ignores; `atoll vrp` respects them",
                  quote(found->heading)));
}

class TourMode : public Mode {
 public:
  CommonOptions& options() override { return settings_.options; }
  Keys keys() override { return tour_keys(settings_); }
  void check(const Config& /*config*/) override { check_options(with_placeholder_ends(settings_)); }

  // A run that merged places says so.
  void migrate() override { resolve(settings_.options.tsp.merge, false); }

  std::vector<std::string> result_files() const override {
    return {"best.tour", "route.csv", "route.geojson", "route.svg"};
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    Options& options = settings_.options;
    Observer& observer = session.observer();
    const int threads = session.placement().threads;
    const Stopwatch reading;
    const ParseResult parsed = read_instance(settings_, config, &session.placement());
    const Instance& instance = parsed.instance;
    point_to_fleets(parsed.extra_columns, observer);
    if (std::optional<double>& budget = options.stop.seconds) {
      const double root_seconds = session.communicator().all_gather_values(reading.seconds()).front();
      budget = budget_before_writing(*budget, instance.size, root_seconds);
    }
    if (settings_.initial) options.tsp.initial = read_tour(*settings_.initial, instance.size).tour;
    const TourSpec spec = read_spec(settings_, instance);
    observer.note(fmt::format("read {} cities as {}{}", instance.size, parsed.as,
                              spec.directed() ? ", with one-way distances" : ""));

    const Answer answer =
        search_tour(spec, options, session, [&](const Itinerary& best) { write_tour(best, folder); });
    if (!session.communicator().is_root()) return {};
    write_tour(answer.itinerary, folder);
    const std::optional<RouteRecord> route =
        write_route(answer.itinerary, parsed.extra_columns, folder, threads);
    if (!route) observer.warn("Ctrl-C left no time for the route's files; the tour is in best.tour");
    if (answer.lower_bound)
      observer.note("the lower bound is " + bound_text(*answer.lower_bound) +
                    (answer.gap ? ", so the tour is " + gap_text(*answer.gap) : ""));
    return {tour_fields(answer, options), answer.itinerary.length_text() + "\n",
            route ? route_cards(*route) : "", !route};
  }

  Captions captions(const Json& result) const override {
    Captions captions{.measure = "Length"};
    if (result.contains("lower_bound")) {
      captions.more_figures.emplace_back(
          "Lower bound", html::number(result.at("lower_bound").get<double>(), captions.digits));
      if (!result.at("gap").is_null())
        captions.more_figures.emplace_back("The tour is", gap_text(result.at("gap").get<double>()));
    }
    if (result.contains("passes"))
      captions.repeat_settings = {"stop.converged=false",
                                  "tsp.passes=" + result.at("passes").get<std::string>()};
    return captions;
  }

  std::string cards(const Json& /*result*/, const std::filesystem::path& folder) const override {
    return std::filesystem::exists(folder / "route.csv")
               ? route_cards(read_route_record(folder / "route.csv"))
               : "";
  }

 private:
  Settings settings_;
};

class TourBatchMode : public Mode {
 public:
  CommonOptions& options() override { return settings_.options; }
  Keys keys() override { return batch_keys(settings_); }
  void check(const Config& /*config*/) override { check_batch_options(with_placeholder_ends(settings_)); }
  std::vector<std::string> result_files() const override {
    return {"tours.txt", "lengths.csv", "labelled.txt"};
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    BatchInput input(settings_, config, session.placement());
    Journal journal(folder / Journal::kFileName);
    run_batch(input, session, journal);
    if (!session.communicator().is_root()) return {};
    return write_batch_results(input, journal, settings_.options, folder, session);
  }

  Captions captions(const Json& /*result*/) const override { return {.measure = "Mean length"}; }
  std::string cards(const Json& /*result*/, const std::filesystem::path& folder) const override {
    return batch_cards(folder);
  }

 private:
  Settings settings_;
};

}  // namespace

Problem problem() {
  return {
      .name = "tsp",
      .single = [] { return std::make_unique<TourMode>(); },
      .batch = [] { return std::make_unique<TourBatchMode>(); },
      .command =
          RunCommand{.name = "tsp",
                     .help = "Find the shortest tour of a TSPLIB, CSV or matrix file",
                     .argument = "FILE",
                     .key = "tsp.file",
                     .usual_keys =
                         "  tsp.route=open              does not return to its start\n"
                         "  tsp.start=NAME              the first stop; tsp.end is the last\n"
                         "  tsp.format=latlon           the coordinates are degrees\n"
                         "  tsp.bound=true              also says how far above the optimum it can be\n"},
      .add_other_commands = add_commands,
      .examples = R"(  atoll tsp cities.csv                          the shortest tour through a file's points
  atoll tsp usa13509.tsp stop.seconds=10        the best that ten seconds allow
  atoll bound cities.csv                        a length that no tour falls below
  atoll batch instances.txt                     a tour for each line of points
  atoll length instances.txt tours.txt          the mean length and gap of any solver's tours
)"};
}

}  // namespace Atoll::tsp
