// The command line of a program built on the library.
#include "app/command_line.hpp"
#include "library/custom_job.hpp"

namespace Atoll {
namespace {

void complete(Config& config, bool has_kernel) {
  config.resolve("problem", "custom");
  if (config.text("problem") != "custom")
    config.reject("problem", "this program solves only its own; use atoll");
  if (has_kernel) return;
  if (config.find<std::string>("device") == "gpu" || config.has("gpus")) {
    config.reject(config.has("gpus") ? "gpus" : "device",
                  "nvcc did not compile this program; rebuild it with CUDA");
  }
  config.resolve("device", "cpu");
}

}  // namespace

int solve(int argc, char** argv, const Define& define, bool has_kernel) {
  const Solver solver = [&](Config& config) -> JobFactory {
    complete(config, has_kernel);
    return [&](const JobSetting& setting) {
      return make_custom_job(setting, define(setting.config.find<std::string>("custom.file").value_or("")));
    };
  };
  return run_program(
      argc, argv, "A genetic algorithm, built on Atoll.", [&](CLI::App& app, Invocation& invocation) {
        add_config_command(app, solver, invocation);
        add_file_command(
            app, {"solve", "Solve the problem, without a config file", "FILE", "custom", "custom.file", true},
            solver, invocation);
      });
}

}  // namespace Atoll
