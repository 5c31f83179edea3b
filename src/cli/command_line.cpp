#include "cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <fmt/core.h>
#include <sysexits.h>

#include "cli/console.hpp"
#include "cli/guard.hpp"
#include "cli/signals.hpp"
#include "cluster/launcher.hpp"
#include "config/key_help.hpp"
#include "io/input_file.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kMaxConfigBytes = 1 << 20;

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
  if (!is_standard_input(file)) return read_text(file, kMaxConfigBytes);
  const std::string text = communicator.is_root() ? read_text(file, kMaxConfigBytes) : "";
  const std::vector<char> letters = from_bytes<char>(communicator.broadcast(to_bytes(text)));
  return {letters.begin(), letters.end()};
}

// What a login node can find out before a job waits hours in a queue.
void check_only(const Communicator& communicator, const Config& config) {
  for (const auto& [key, input] : config.inputs()) {
    if (key != "batch.input" || !std::filesystem::is_directory(input)) const InputFile readable(input);
  }
  if (communicator.is_root() && config.has("output")) fmt::print("output={}\n", config.text("output"));
}

void run_and_print(const Job& job, const Config& config, Reuse reuse, Invocation& invocation) {
  Console console(invocation.communicator.is_root());
  const JobEnd end = run_job(job, config, reuse, invocation.communicator, console, invocation.since_launch);
  fmt::print("{}", end.text);
  invocation.exit_status = end.interrupted ? EX_TEMPFAIL : 0;
}

// Returns the first argument's option.
CLI::Option* add_run_options(CLI::App& command, const std::string& first_argument, const ConfigOpener& open,
                             const JobChooser& choose_job, Invocation& invocation) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::Option* const file = command.add_option(first_argument, arguments->file);
  command.add_option("SETTINGS", arguments->settings, "KEY=VALUE words that override the config");
  CLI::Option* const resume =
      command.add_flag("--resume", arguments->resume, "Continue from the folder's checkpoint, if it has one");
  command.add_flag("--overwrite", arguments->overwrite, "Replace the run in the folder")->excludes(resume);
  command.add_flag("--check", arguments->check, "Only check the keys, and that the files can be opened");
  command.footer([] { return "Keys:\n" + keys_as_text(); });
  command.callback([arguments, open, choose_job, &invocation] {
    catch_stop_signals();
    Config config;
    open(config, *arguments);
    for (const std::string& setting : arguments->settings) config.override_with(setting);
    const Job job = choose_job(config);
    checked_options(config, job);
    if (arguments->check) return check_only(invocation.communicator, config);
    check_launch(invocation.communicator);
    run_and_print(job, config, arguments->reuse(), invocation);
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

void add_common_commands(CLI::App& app, Communicator& communicator) {
  app.add_subcommand("doctor", "Show and test each rank's cores and GPUs")->callback([&] {
    doctor(communicator);
  });
  CLI::App* const keys = app.add_subcommand("keys", "List the config keys");
  const CLI::Option* const markdown = keys->add_flag("--markdown")->description("As a Markdown page");
  keys->callback([&communicator, markdown] {
    if (communicator.is_root()) fmt::print("{}", *markdown ? keys_as_markdown() : keys_as_text());
  });
}

}  // namespace

void add_config_command(CLI::App& app, const JobChooser& choose_job, Invocation& invocation) {
  const ConfigOpener open = [&invocation](Config& config, const Arguments& arguments) {
    const std::string& file = arguments.file;
    config.read_toml(read_config(file, invocation.communicator), file);
  };
  add_run_options(*app.add_subcommand("run", "Solve the problem that a config file describes"), "CONFIG",
                  open, choose_job, invocation)
      ->required();
}

void add_file_command(CLI::App& app, const FileCommand& command, const JobChooser& choose_job,
                      Invocation& invocation) {
  const ConfigOpener open = [command](Config& config, const Arguments& arguments) {
    const std::string& file = arguments.file;
    config.override_with("problem=" + command.problem);
    if (command.optional && file.empty()) return;
    const bool is_setting = command.optional && file.find('=') != std::string::npos;
    config.override_with(is_setting ? file : command.key + "=" + file);
  };
  add_run_options(*app.add_subcommand(command.name, command.help), command.argument, open, choose_job,
                  invocation)
      ->required(!command.optional);
}

void add_batch_command(CLI::App& app, const JobChooser& choose_job, Invocation& invocation) {
  const ConfigOpener open = [](Config& config, Arguments& arguments) {
    arguments.settings.insert(arguments.settings.begin(), arguments.file);
    config.override_with("problem=batch");
    config.override_with("batch.input", take_paths(arguments.settings));
  };
  add_run_options(*app.add_subcommand("batch", "Find the shortest tours of many instances"), "INPUT", open,
                  choose_job, invocation)
      ->required()
      ->description("One or more files and folders");
}

void add_fuse_command(CLI::App& app, const JobChooser& choose_job, Invocation& invocation) {
  const ConfigOpener open = [](Config& config, Arguments& arguments) {
    config.override_with("problem=fuse");
    config.override_with("fuse.qrels=" + arguments.file);
    config.override_with("fuse.runs", take_paths(arguments.settings));
  };
  add_run_options(*app.add_subcommand("fuse", "Learn to combine TREC runs"), "QRELS", open, choose_job,
                  invocation)
      ->required()
      ->description("The judgments, followed by two or more runs");
}

int run_program(int argc, char** argv, const std::string& description,
                const std::function<void(CLI::App&, Invocation&)>& add_commands) {
  const Stopwatch since_launch;
  return run_guarded([&](Communicator& communicator) {
    Invocation invocation{communicator, since_launch};
    const std::string name = std::filesystem::path(argv[0]).filename();
    CLI::App app(description, name);
    app.set_version_flag("--version", "atoll " ATOLL_VERSION);
    app.require_subcommand(0, 1);
    add_commands(app, invocation);
    add_common_commands(app, communicator);
    try {
      app.parse(argc, argv);
    } catch (const CLI::Success& request) {
      return communicator.is_root() ? app.exit(request) : 0;
    } catch (const CLI::ParseError& error) {
      throw InputError(fmt::format("{}; see `{} --help`", error.what(), name));
    }
    if (app.get_subcommands().empty()) throw InputError(fmt::format("name a command; see `{} --help`", name));
    return invocation.exit_status;
  });
}

}  // namespace Atoll
