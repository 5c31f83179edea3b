#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "run/tsp_input.hpp"
#include "tsp/io/tour_file.hpp"

namespace Atoll {

void add_tsp_commands(CLI::App& app, Invocation& invocation) {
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
    Config config;
    config.override_with("tsp.file=" + arguments->instance);
    for (const std::string& setting : arguments->settings) config.override_with(setting);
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

}  // namespace Atoll
