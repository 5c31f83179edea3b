#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/cli/command_line.hpp"
#include "io/input_file.hpp"
#include "vrp/app/input.hpp"
#include "vrp/app/problem.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/rich/audit.hpp"

namespace Atoll::vrp {
namespace {

struct CostArguments {
  std::string instance;
  std::string solution;
  std::vector<std::string> words;
};

struct Verdict {
  std::string cost;
  std::vector<std::string> broken;
};

Verdict judge(Instance read, const std::filesystem::path& solution, const Options& options) {
  const Instance instance = checked_instance(std::move(read), options.vrp, options.data_checks());
  const Legs legs = legs_of(instance, options.vrp);
  const Routes routes = read_solution(solution, instance);
  return {cost_text(cost_of(legs, routes)), violations(instance, legs, routes)};
}

Verdict judge(const LabelledDay& labelled, const std::filesystem::path& solution,
              const Options& /*options*/) {
  std::vector<std::string> broken;
  const Routes routes = parse_day_routes(read_text(solution, kAlwaysUtf8), solution, labelled, broken);
  for (std::string& unknown : broken) unknown += " is not part of the day";
  const rich::Audit audit = rich::audit(rich::Timetabler(labelled.day), routes);
  for (const std::vector<std::string>& more : {audit.violations, audit.omissions})
    broken.insert(broken.end(), more.begin(), more.end());
  return {cost_text(labelled.format == DayFormat::kVroom ? std::round(audit.plan.cost) : audit.plan.cost),
          broken};
}

// Returns the exit status.
int print_cost(const CostArguments& arguments, const ProblemList& problems) {
  const Config config = config_for_file(problems, "vrp", arguments.instance, arguments.words);
  Settings settings;
  config.fill(option_keys(settings.options) + routing_keys(settings));
  settings.options.door = Door::kKeys;
  const Verdict verdict = config.explaining([&] {
    return std::visit(
        [&](auto input) { return judge(std::move(input), arguments.solution, settings.options); },
        read_input(settings, config, 1));
  });
  if (verdict.broken.empty()) {
    fmt::print("{}\n", verdict.cost);
    return EXIT_SUCCESS;
  }
  fmt::print("{}\n", fmt::join(verdict.broken, "\n"));
  return EXIT_FAILURE;
}

}  // namespace

void add_cost_command(CommandLine& line) {
  const auto arguments = std::make_shared<CostArguments>();
  CLI::App& cost =
      *line.app.add_subcommand("cost", "Print the cost of a fleet's routes, or the rules that they break");
  cost.add_option("INSTANCE", arguments->instance, "Any file that `atoll vrp` reads")->required();
  cost.add_option("SOLUTION", arguments->solution, "Routes in VRPLIB's format, or a plan.json")->required();
  cost.add_option("SETTINGS", arguments->words, "Keys as KEY=VALUE, such as vrp.rounding=tenths");
  cost.callback([arguments, &line] {
    if (line.communicator.is_root()) line.exit_status = print_cost(*arguments, line.problems);
  });
}

}  // namespace Atoll::vrp
