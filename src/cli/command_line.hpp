// What atoll shares with programs built on the library: main(), and the commands that start a run.
#pragma once

#include <functional>
#include <string>

#include "cli/commands.hpp"
#include "run/run.hpp"

namespace Atoll {

// Chooses the job for a config, which it may complete or reject.
using JobChooser = std::function<Job(Config&)>;

// `NAME FILE [KEY=VALUE ...]`, which needs no config file.
struct FileCommand {
  std::string name;
  std::string help;
  std::string argument;  // what the help calls the file
  std::string problem;
  std::string key;  // that takes the file
  bool optional = false;
};

// `run CONFIG [KEY=VALUE ...]`
void add_config_command(CLI::App& app, const JobChooser& choose_job, Invocation& invocation);
void add_file_command(CLI::App& app, const FileCommand& command, const JobChooser& choose_job,
                      Invocation& invocation);
// `batch INPUT... [KEY=VALUE ...]`
void add_batch_command(CLI::App& app, const JobChooser& choose_job, Invocation& invocation);
// `fuse QRELS RUN... [KEY=VALUE ...]`
void add_fuse_command(CLI::App& app, const JobChooser& choose_job, Invocation& invocation);

// Connects the ranks, runs one of the commands that `add_commands` adds, or `doctor` or `keys`, and returns
// the exit status.
int run_program(int argc, char** argv, const std::string& description,
                const std::function<void(CLI::App&, Invocation&)>& add_commands);

}  // namespace Atoll
