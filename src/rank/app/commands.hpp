// What the ranking commands that start no run share.
#pragma once

#include <CLI/CLI.hpp>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "app/cli/command_line.hpp"
#include "app/cli/console.hpp"
#include "rank/app/input.hpp"

namespace Atoll::rank {

// predict, export, generate and metrics
void add_commands(CommandLine& line);
void add_metrics_command(CommandLine& line);

inline void print_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output; check that the disk has room");
  }
}

inline Dataset read_data(const std::string& path, ReadOptions options, const Placement& placement) {
  Console console(true);
  options.threads = placement.threads;
  options.memory = placement.host_memory;
  return read_with_progress(path, std::move(options), console);
}

// What every command that reads data has.
struct DataFlags {
  std::string encoding = kDefaultEncoding;
  Options options;

  void declare(CLI::App& command) {
    options.door = Door::kFlags;
    command.add_option("--encoding", encoding, "Of the data's text, by iconv's names")->capture_default_str();
    command.add_option("--accept", options.accept, "Data checks to overrule, as their refusals name them")
        ->delimiter(',')
        ->allow_extra_args(false);
  }

  DataChecks checks() const { return options.data_checks(); }
};

// A Command has declare(CLI::App&) and run(const Placement&). Under a launcher, the root rank does the work.
template <class Command>
void add_rank_command(CommandLine& line, const char* name, const char* summary) {
  const auto command = std::make_shared<Command>();
  CLI::App& parser = *line.app.add_subcommand(name, summary);
  command->declare(parser);
  parser.callback([command, &communicator = line.communicator] {
    const Placement placement = place(communicator, {.device = DeviceKind::kCpu});
    if (communicator.is_root()) command->run(placement);
  });
}

}  // namespace Atoll::rank
