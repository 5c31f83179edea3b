// The command line of a program built on atoll.hpp.
#include "cli/command_line.hpp"
#include "include/atoll.hpp"

namespace Atoll {

int solve(int argc, char** argv, const Define& define, bool has_kernel) {
  const JobChooser choose_job = [&](Config& config) {
    if (!config.has("problem")) config.override_with("problem=custom");
    if (config.settings().problem != ProblemKind::kCustom) {
      config.reject("problem", "this program solves only its own; use atoll");
    }
    return custom_job(define, has_kernel);
  };
  const FileCommand command{.name = "solve",
                            .help = "Solve the problem, without a config file",
                            .argument = "FILE",
                            .problem = "custom",
                            .key = "custom.file",
                            .optional = true};
  return run_program(argc, argv, "A genetic algorithm, built on Atoll.",
                     [&](CLI::App& app, Invocation& invocation) {
                       add_config_command(app, choose_job, invocation);
                       add_file_command(app, command, choose_job, invocation);
                     });
}

}  // namespace Atoll
