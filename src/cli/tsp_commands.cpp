#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <sysexits.h>

#include "api/tsp_bound.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/signals.hpp"
#include "report/bound_text.hpp"
#include "run/run.hpp"
#include "run/tsp_input.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll {
namespace {

Config tsp_config(const std::string& instance, const std::vector<std::string>& settings) {
  Config config;
  config.override_with("problem=tsp");
  config.override_with("tsp.file=" + instance);
  for (const std::string& setting : settings) config.override_with(setting);
  return config;
}

void add_length_command(CLI::App& app, Invocation& invocation) {
  struct Arguments {
    std::string instance;
    std::string tour;
    std::vector<std::string> settings;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("length", "Print the length of a tour");
  command.add_option("INSTANCE", arguments->instance, "Any file that `atoll tsp` reads")->required();
  command
      .add_option("TOUR", arguments->tour,
                  "A tour of TSPLIB, Concorde or linkern, a list of cities, or route.csv")
      ->required();
  command.add_option("SETTINGS", arguments->settings, "tsp keys as KEY=VALUE, such as tsp.route=open");
  command.callback([arguments, &invocation] {
    if (!invocation.communicator.is_root()) return;
    const Config config = tsp_config(arguments->instance, arguments->settings);
    Console console(true);
    const tsp::Instance instance = read_instance(config, console).instance;
    Options options = config.settings().options;
    const tsp::Route route = read_route(config, instance, options);
    const tsp::TourFile given = tsp::read_tour(arguments->tour, instance.size);
    if (given.open && !route.open())
      console.warn("this was an open route, and is measured as a round trip; add tsp.route=open");
    if (const auto violation = route.violation_in(given.tour))
      console.warn("the tour is not allowed: " + *violation);
    fmt::print("{}\n", tsp::Itinerary(route, given.tour).length_text());
  });
}

// Returns the exit status.
int print_bound(const Config& config) {
  Options options = checked_options(config, tsp_job());
  Console console(true);
  Communicator alone;
  Session session(options_for_bound(options), console, alone);
  const Stopwatch loading;
  const tsp::Instance instance = read_instance(config, console, session.placement().threads).instance;
  const tsp::Route route = read_route(config, instance, options);
  // The ascent paces itself by what is left.
  if (options.stop.seconds) *options.stop.seconds -= loading.seconds();
  session.restart_clock();
  fmt::print("{}\n", bound_text(lower_bound(route, options.stop, 1, session)));
  if (!console.cancelled()) return 0;
  console.note("stopped by a signal; the bound is valid, but may be weak");
  return EX_TEMPFAIL;
}

void add_bound_command(CLI::App& app, Invocation& invocation) {
  struct Arguments {
    std::string instance;
    std::vector<std::string> settings;
  };
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand("bound", "Print a lower bound on the length of every tour");
  command.add_option("FILE", arguments->instance, "Any file that `atoll tsp` reads")->required();
  command.add_option("SETTINGS", arguments->settings, "tsp keys, stop.seconds or threads, as KEY=VALUE");
  command.callback([arguments, &invocation] {
    catch_stop_signals();
    if (!invocation.communicator.is_root()) return;
    invocation.exit_status = print_bound(tsp_config(arguments->instance, arguments->settings));
  });
}

}  // namespace

void add_tsp_commands(CLI::App& app, Invocation& invocation) {
  add_length_command(app, invocation);
  add_bound_command(app, invocation);
}

}  // namespace Atoll
