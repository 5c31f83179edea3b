#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/command_line.hpp"
#include "vrp/app/keys.hpp"
#include "vrp/app/problem.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/reader.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/itinerary.hpp"

namespace Atoll::vrp {
namespace {

struct CostArguments {
  std::string instance;
  std::string solution;
  std::vector<std::string> words;
};

// Returns the exit status.
int print_cost(const CostArguments& arguments, const ProblemList& problems) {
  const Config config = config_for_file(problems, "vrp", arguments.instance, arguments.words);
  Settings settings;
  config.fill(option_keys(settings.options) + routing_keys(settings));
  Options& options = settings.options;
  options.door = Door::kKeys;

  const Instance instance = config.explaining([&] {
    return checked_instance(
        with_format(read_instance(config.text("vrp.file"), config.encoding()), settings.format), options.vrp,
        options.data_checks());
  });
  const Legs legs = legs_of(instance, options.vrp);
  const Routes routes = read_solution(arguments.solution, instance);
  const std::vector<std::string> broken = violations(instance, legs, routes);
  if (broken.empty()) {
    fmt::print("{}\n", cost_text(cost_of(legs, routes)));
    return EXIT_SUCCESS;
  }
  fmt::print("{}\n", fmt::join(broken, "\n"));
  return EXIT_FAILURE;
}

}  // namespace

void add_cost_command(CommandLine& line) {
  const auto arguments = std::make_shared<CostArguments>();
  CLI::App& cost =
      *line.app.add_subcommand("cost", "Print the cost of a fleet's routes, or the rules that they break");
  cost.add_option("INSTANCE", arguments->instance, "Any file that `atoll vrp` reads")->required();
  cost.add_option("SOLUTION", arguments->solution, "Routes in VRPLIB's format")->required();
  cost.add_option("SETTINGS", arguments->words, "Keys as KEY=VALUE, such as vrp.rounding=tenths");
  cost.callback([arguments, &line] {
    if (line.communicator.is_root()) line.exit_status = print_cost(*arguments, line.problems);
  });
}

}  // namespace Atoll::vrp
