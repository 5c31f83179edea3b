// What the ranking commands that start no run share.
#pragma once

#include <CLI/CLI.hpp>

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "run/rank_input.hpp"

namespace Atoll {

inline void print_output(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw RunError("cannot write to standard output; check that the disk has room");
  }
}

inline rank::Dataset read_data(const std::string& path, rank::ReadOptions options,
                               const Placement& placement) {
  Console console(true);
  options.threads = placement.threads;
  options.memory = placement.host_memory;
  return read_with_progress(path, std::move(options), console);
}

// A Command has declare(CLI::App&) and run(const Placement&). Under a launcher, the root rank does the work.
template <class Command>
void add_rank_command(CLI::App& app, const char* name, const char* summary, Invocation& invocation) {
  const auto command = std::make_shared<Command>();
  CLI::App& parser = *app.add_subcommand(name, summary);
  command->declare(parser);
  parser.callback([command, &communicator = invocation.communicator] {
    const Placement placement = place(communicator, {.device = DeviceKind::kCpu});
    if (communicator.is_root()) command->run(placement);
  });
}

}  // namespace Atoll
