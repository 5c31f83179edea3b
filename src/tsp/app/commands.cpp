#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <sysexits.h>

#include <algorithm>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "app/cli/signals.hpp"
#include "io/input_file.hpp"
#include "tsp/app/batch_length.hpp"
#include "tsp/app/input.hpp"
#include "tsp/app/problem.hpp"
#include "tsp/app/results.hpp"
#include "tsp/io/tour_file.hpp"
#include "tsp/lower_bound.hpp"

namespace Atoll::tsp {
namespace {

struct InstanceArguments {
  std::string instance;
  std::string tour;
  std::vector<std::string> words;

  // Fills in the settings too.
  Config to_config(const ProblemList& problems, Settings& settings) const {
    Config config = config_for_file(problems, "tsp", instance, words);
    config.fill(option_keys(settings.options) + tour_keys(settings));
    settings.options.door = Door::kKeys;
    return config;
  }

  Config to_batch_config(const ProblemList& problems, Settings& settings) const {
    Config config(problems.keys());
    config.override_with("problem=tsp");
    config.override_with("batch.input", {instance});
    for (const std::string& word : words) config.override_with(word);
    configure(*problems.choose_mode(config), config);
    config.fill(option_keys(settings.options) + batch_keys(settings));
    settings.options.door = Door::kKeys;
    return config;
  }
};

// A fault is left for the batch's reader to report.
bool may_hold_list(const Settings& settings, const Config& config) {
  try {
    return BatchReader({}, std::nullopt, read_options(settings, config.encoding()))
        .holds_list(config.text("tsp.file"));
  } catch (const InputError&) {
    return true;
  }
}

// 100 lines of 50 points are also a matrix, though with numbers on its diagonal. Then the tour decides,
// unless it can be read only once.
bool reads_as_one_instance(Settings& settings, const Config& config, const std::filesystem::path& tour) {
  try {
    const Instance instance = read_instance(settings, config).instance;
    read_spec(settings, instance);
    if (!instance.diagonal.empty() && std::filesystem::is_regular_file(tour)) read_tour(tour, instance.size);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

// Some tables of one instance also look like an instance a line. They stay what `atoll tsp` takes them for,
// unless a key of batches is set.
bool names_batch(const InstanceArguments& arguments, const ProblemList& problems) {
  const auto is_of_batches = [](const std::string& word) { return word.starts_with("batch."); };
  const std::filesystem::path file = arguments.instance;
  if (std::filesystem::is_directory(file) || std::ranges::any_of(arguments.words, is_of_batches)) return true;
  if (!std::filesystem::is_regular_file(file)) return false;
  Settings settings;
  const Config config = arguments.to_config(problems, settings);
  return may_hold_list(settings, config) && !reads_as_one_instance(settings, config, arguments.tour);
}

void print_batch_score(const InstanceArguments& arguments, const ProblemList& problems) {
  if (is_standard_input(arguments.instance))
    throw InputError("a batch to be scored cannot come from standard input; save it, and name the file");
  Settings settings;
  const Config config = arguments.to_batch_config(problems, settings);
  fmt::print("{}", config.explaining([&] { return score_batch(settings, config, arguments.tour); }));
}

void print_length(const InstanceArguments& arguments, const ProblemList& problems) {
  Settings settings;
  const Config config = arguments.to_config(problems, settings);
  const Instance instance = read_instance(settings, config).instance;
  const TourSpec spec = config.explaining([&] { return read_spec(settings, instance); });
  const TourFile given = read_tour(arguments.tour, instance.size);
  const DataChecks checks = settings.options.data_checks();
  if (given.open && !spec.open())
    checks.refuse("open-route", arguments.tour,
                  "this is an open route, and would be measured as a round trip; add tsp.route=open");
  if (const auto violation = spec.violation_in(given.tour))
    checks.refuse("constraints", arguments.tour, "the tour is not allowed: " + *violation);
  fmt::print("{}\n", Itinerary(spec, given.tour).length_text());
}

// Returns the exit status.
int print_bound(const InstanceArguments& arguments, const ProblemList& problems) {
  Settings settings;
  const Config config = arguments.to_config(problems, settings);
  CommonOptions options = options_for_bound(settings.options);
  Console console(true);
  Communicator alone;
  Session session(options, console, alone);
  const Stopwatch loading;
  const Instance instance = read_instance(settings, config, &session.placement()).instance;
  const TourSpec spec = config.explaining([&] { return read_spec(settings, instance); });

  // The ascent paces itself by what is left.
  if (options.stop.seconds) *options.stop.seconds -= loading.seconds();
  session.restart_clock();
  fmt::print("{}\n", bound_text(lower_bound(spec, options.stop, 1, session)));
  if (!console.cancelled()) return 0;
  console.note("stopped by a signal; the bound is valid, but may be weak");
  return EX_TEMPFAIL;
}

}  // namespace

void add_commands(CommandLine& line) {
  const auto arguments = std::make_shared<InstanceArguments>();

  CLI::App& length = *line.app.add_subcommand(
      "length", "Print the length of a tour, or the mean length and gap of a batch's");
  length.add_option("INSTANCE", arguments->instance, "Any file that `atoll tsp` reads, or a batch of tours")
      ->required();
  length
      .add_option("TOUR", arguments->tour,
                  "A tour of TSPLIB, Concorde or linkern, a list of cities, or route.csv. For a batch, a "
                  "tour a line, or an array")
      ->required();
  length.add_option("SETTINGS", arguments->words, "tsp keys as KEY=VALUE, such as tsp.route=open");
  length.callback([arguments, &line] {
    if (!line.communicator.is_root()) return;
    if (names_batch(*arguments, line.problems)) {
      print_batch_score(*arguments, line.problems);
    } else {
      print_length(*arguments, line.problems);
    }
  });

  CLI::App& bound = *line.app.add_subcommand("bound", "Print a lower bound on the length of every tour");
  bound.add_option("FILE", arguments->instance, "Any file that `atoll tsp` reads")->required();
  bound.add_option("SETTINGS", arguments->words, "tsp keys, stop.seconds or threads, as KEY=VALUE");
  bound.callback([arguments, &line] {
    catch_stop_signals();
    if (line.communicator.is_root()) line.exit_status = print_bound(*arguments, line.problems);
  });
}

}  // namespace Atoll::tsp
