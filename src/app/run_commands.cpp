#include <CLI/CLI.hpp>

#include "app/commands.hpp"
#include "app/run.hpp"
#include "support/input_file.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kLargestConfig = 1 << 20;

struct Arguments {
  std::string file;
  std::vector<std::string> settings;
  bool resume = false;
  bool overwrite = false;
};

// Starts a config from the command's first argument.
using Opening = std::function<void(Config&, const std::string& file)>;

void add_command(CLI::App& command, const std::string& first_argument, const Opening& open,
                 Invocation& invocation) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option(first_argument, arguments->file)->required();
  command.add_option("SETTINGS", arguments->settings, "KEY=VALUE words that override the config");
  CLI::Option* const resume =
      command.add_flag("--resume", arguments->resume, "Continue from the folder's checkpoint, if it has one");
  command.add_flag("--overwrite", arguments->overwrite, "Replace the run in the folder")->excludes(resume);
  command.footer([] { return "Keys:\n" + keys_as_text(); });
  command.callback([arguments, open, &invocation] {
    catch_stop_signals();
    Config config;
    open(config, arguments->file);
    for (const std::string& setting : arguments->settings) config.override_with(setting);
    config.check_problem();
    const Reuse reuse = arguments->resume      ? Reuse::kResume
                        : arguments->overwrite ? Reuse::kOverwrite
                                               : Reuse::kRefuse;
    invocation.exit_status =
        run_job(invocation.world, config, reuse,
                config.text("problem") == "tsp" ? make_tsp_job : make_rank_job, invocation.since_launch);
  });
}

Opening without_config(const std::string& problem, const std::string& data_key) {
  return [=](Config& config, const std::string& file) {
    config.override_with("problem=" + problem);
    config.override_with(data_key + "=" + file);
  };
}

}  // namespace

void add_run_commands(CLI::App& app, Invocation& invocation) {
  add_command(
      *app.add_subcommand("run", "Solve the problem that a config file describes"), "CONFIG",
      [](Config& config, const std::string& file) {
        config.read_toml(read_text(file, kLargestConfig), file);
      },
      invocation);
  add_command(*app.add_subcommand("tsp", "Find the shortest tour of a TSPLIB, CSV or matrix file"), "FILE",
              without_config("tsp", "tsp.file"), invocation);
  add_command(*app.add_subcommand("rank", "Learn a ranking model"), "TRAIN",
              without_config("rank", "rank.train"), invocation);
}

}  // namespace Atoll
