#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/guard.hpp"
#include "app/keys.hpp"
#include "support/errors.hpp"

namespace Atoll {
namespace {

constexpr const char* kExamples = R"(Examples:
  atoll tsp cities.csv                          the shortest tour through a file's points
  atoll tsp usa13509.tsp stop.seconds=10        the best that ten seconds allow
  atoll rank train.txt rank.test=test.txt       a ranking model
  mpirun --bind-to none -np 4 atoll run job.toml output=runs/job --resume

`atoll keys` lists the config keys. Exit status: 0 finished, 2 bad input, 1 failure, 75 interrupted.)";

int dispatch(int argc, char** argv, Invocation& invocation) {
  World& world = invocation.world;
  CLI::App app("A genetic-algorithm solver for GPU clusters: shortest tours and learning to rank.", "atoll");
  app.set_version_flag("--version", "atoll " ATOLL_VERSION);
  app.require_subcommand(0, 1);
  add_run_commands(app, invocation);
  add_tsp_commands(app, invocation);
  add_rank_commands(app, invocation);
  app.add_subcommand("doctor", "Show and test each rank's cores and GPUs")->callback([&] { doctor(world); });
  CLI::App* const keys = app.add_subcommand("keys", "List the config keys");
  const CLI::Option* const markdown = keys->add_flag("--markdown")->description("As a Markdown table");
  keys->callback([&] {
    if (world.is_root()) fmt::print("{}", *markdown ? keys_as_markdown() : keys_as_text());
  });
  app.footer(kExamples);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return world.is_root() ? app.exit(request) : 0;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see `atoll --help`", error.what()));
  }
  if (app.get_subcommands().empty())
    throw InputError("name a command, as in `atoll tsp FILE`; see `atoll --help`");
  return invocation.exit_status;
}

}  // namespace
}  // namespace Atoll

int main(int argc, char** argv) {
  const Atoll::Stopwatch since_launch;
  Atoll::World world;
  Atoll::Invocation invocation{world, since_launch};
  return Atoll::guarded(world, [&] { return Atoll::dispatch(argc, argv, invocation); });
}
