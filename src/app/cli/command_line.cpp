#include "app/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <sysexits.h>

#include "app/cli/console.hpp"
#include "app/cli/guard.hpp"
#include "app/cli/signals.hpp"
#include "app/config/keys.hpp"
#include "app/report/report.hpp"
#include "app/run/run.hpp"
#include "cluster/launcher.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kMaxConfigBytes = 1 << 20;
constexpr const char* kUsualKeys =
    "  stop.seconds=10             a budget of time\n"
    "  output=FOLDER               for the results; by default a new one under runs/\n";

struct Arguments {
  std::string file;
  std::vector<std::string> settings;
  bool resume = false;
  bool overwrite = false;
  bool check = false;

  Reuse reuse() const { return resume ? Reuse::kResume : overwrite ? Reuse::kOverwrite : Reuse::kRefuse; }
};

// Starts a config from the command's first argument, and from any other words that it takes out of the
// settings.
using ConfigOpener = std::function<void(Config&, Arguments&)>;

// Collective. Only the root rank has standard input.
std::string read_config(const std::string& file, Communicator& communicator) {
  const auto read = [&] { return read_text(file, kAlwaysUtf8, kMaxConfigBytes); };
  if (!is_standard_input(file)) return read();
  return to_text(communicator.broadcast(communicator.is_root() ? to_bytes(read()) : Bytes()));
}

// What a login node can find out before a job waits hours in a queue.
void check_only(const Communicator& communicator, const Config& config) {
  for (const auto& [key, input] : config.inputs()) {
    if (key != "batch.input" || !std::filesystem::is_directory(input)) const InputFile readable(input);
  }
  if (communicator.is_root() && config.has("output")) fmt::print("output={}\n", config.text("output"));
}

void check_or_run(Config config, const Arguments& arguments, CommandLine& line) {
  for (const std::string& setting : arguments.settings) config.override_with(setting);
  line.problems.recognise_batch(config);
  configure(*line.problems.choose_mode(config), config);
  if (arguments.check) return check_only(line.communicator, config);
  check_launch(line.communicator);
  Console console(line.communicator.is_root());
  const JobEnd end = run_job(line.problems, std::move(config), arguments.reuse(), line.communicator, console,
                             line.since_launch);
  if (!end.failure.empty()) throw RunError(end.failure);
  fmt::print("{}", end.text);
  line.exit_status = end.interrupted ? EX_TEMPFAIL : 0;
}

// Returns the first argument's option.
CLI::Option* add_run_options(CLI::App& command, const std::string& first_argument, const ConfigOpener& open,
                             CommandLine& line, const std::string& usual_keys = {}) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::Option* const file = command.add_option(first_argument, arguments->file);
  command.add_option("SETTINGS", arguments->settings, "KEY=VALUE words that override the config");
  CLI::Option* const resume =
      command.add_flag("--resume", arguments->resume, "Continue from the folder's checkpoint, if it has one");
  command.add_flag("--overwrite", arguments->overwrite, "Replace the run in the folder")->excludes(resume);
  command.add_flag("--check", arguments->check, "Only check the keys, and that the files can be opened");
  command.footer(fmt::format(
      "{}`{} keys` describes every key, and `{} keys WORD` those whose names hold the word.",
      usual_keys.empty() ? "" : "Usual keys:\n" + usual_keys, line.app.get_name(), line.app.get_name()));
  command.callback([arguments, open, &line] {
    catch_stop_signals();
    Config config(line.problems.keys());
    open(config, *arguments);
    check_or_run(std::move(config), *arguments, line);
  });
  return file;
}

// Removes and returns the words that are not settings.
std::vector<std::string> take_paths(std::vector<std::string>& words) {
  const auto is_setting = [](const std::string& word) {
    std::error_code too_long;
    return word.find('=') != std::string::npos && !std::filesystem::exists(word, too_long);
  };
  const auto first_path = std::stable_partition(words.begin(), words.end(), is_setting);
  std::vector<std::string> paths(first_path, words.end());
  words.erase(first_path, words.end());
  return paths;
}

void add_config_command(CommandLine& line) {
  const ConfigOpener open = [&line](Config& config, const Arguments& arguments) {
    config.read_toml(read_config(arguments.file, line.communicator), arguments.file);
  };
  add_run_options(*line.app.add_subcommand("run", "Solve the problem that a config file describes"), "CONFIG",
                  open, line)
      ->required();
}

void add_run_command(CommandLine& line, const std::string& problem, const RunCommand& command) {
  const ConfigOpener open = [problem, command](Config& config, Arguments& arguments) {
    config.override_with("problem=" + problem);
    const bool is_setting = command.is_optional && arguments.file.find('=') != std::string::npos;
    if (is_setting || command.key.empty()) {
      arguments.settings.insert(arguments.settings.begin(), arguments.file);
    } else if (!command.is_optional || !arguments.file.empty()) {
      config.override_with(command.key + "=" + arguments.file);
    }
    if (!command.list_key.empty()) config.override_with(command.list_key, take_paths(arguments.settings));
  };
  add_run_options(*line.app.add_subcommand(command.name, command.help), command.argument, open, line,
                  command.usual_keys + kUsualKeys)
      ->required(!command.is_optional);
}

void write_report(const std::vector<std::string>& folders, std::filesystem::path page,
                  const ProblemList& problems) {
  std::vector<RunRecord> runs;
  for (const std::filesystem::path& folder : find_runs({folders.begin(), folders.end()}))
    runs.push_back(read_run_record(folder, problems));
  if (page.empty()) page = runs.size() == 1 ? runs[0].folder / "report.html" : "comparison.html";
  write_file(page, runs.size() == 1 ? run_report(runs[0]) : comparison_report(runs));
  fmt::print("{}\n", page.string());
}

void add_common_commands(CommandLine& line) {
  CLI::App* const report =
      line.app.add_subcommand("report", "Write an HTML page about a run, or comparing several");
  const auto folders = std::make_shared<std::vector<std::string>>();
  const auto page = std::make_shared<std::string>();
  report->add_option("DIR", *folders, "Run folders, or a folder of them")->required();
  report->add_option("-o,--output", *page, "The page; by default DIR/report.html, or comparison.html");
  report->callback([folders, page, &line] {
    if (line.communicator.is_root()) write_report(*folders, *page, line.problems);
  });

  line.app.add_subcommand("doctor", "Show and test each rank's cores and GPUs")->callback([&line] {
    doctor(line.communicator);
  });

  CLI::App* const keys = line.app.add_subcommand("keys", "List the config keys");
  const CLI::Option* const markdown = keys->add_flag("--markdown")->description("As a Markdown page");
  const auto word = std::make_shared<std::string>();
  keys->add_option("WORD", *word, "Only the keys whose names hold it, as in tsp or stop");
  keys->callback([&line, markdown, word] {
    Keys listed = line.problems.keys();
    std::erase_if(listed, [&](const Key& key) { return key.name.find(*word) == std::string::npos; });
    if (listed.empty()) throw InputError("no key's name holds " + quote(*word));
    if (line.communicator.is_root()) fmt::print("{}", (*markdown ? keys_as_markdown : keys_as_text)(listed));
  });
}

void add_commands(CommandLine& line) {
  std::string examples;
  add_config_command(line);
  if (line.problems.has_batches())
    add_run_command(line, "batch",
                    {"batch", "Solve many instances, from files and folders", "INPUT", "", "batch.input"});
  for (const Problem& problem : line.problems.problems()) {
    if (problem.command) add_run_command(line, problem.name, *problem.command);
    if (problem.add_other_commands) problem.add_other_commands(line);
    examples += problem.examples;
  }
  add_common_commands(line);
  line.app.footer(fmt::format(R"(Examples:
{1}  {0} report runs/first runs/second           a page that compares runs
  mpirun --bind-to none -np 4 {0} run job.toml output=runs/job --resume
`{0} keys` lists the config keys. Exit status: 0 finished, 2 bad input, 1 failure, 75 interrupted.)",
                              line.app.get_name(), examples));
}

}  // namespace

int run_program(int argc, char** argv, std::vector<Problem> problems) {
  const Stopwatch since_launch;
  const ProblemList list(std::move(problems));
  return run_guarded([&](Communicator& communicator) {
    const std::string name = std::filesystem::path(argv[0]).filename();
    CLI::App app("An evolutionary solver for laptops and GPU clusters.", name);
    app.set_version_flag("--version", "atoll " ATOLL_VERSION);
    app.require_subcommand(0, 1);
    CommandLine line{app, list, communicator, since_launch};
    add_commands(line);
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return communicator.is_root() ? app.exit(request) : 0;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{}; see `{} --help`", error.what(), name));
    }
    if (app.get_subcommands().empty()) throw InputError(fmt::format("name a command; see `{} --help`", name));
    return line.exit_status;
  });
}

}  // namespace Atoll
