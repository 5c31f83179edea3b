// `atoll vroom`: VROOM's own command line, for clients that start it as a program.
#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "app/cli/command_line.hpp"
#include "io/input_file.hpp"
#include "io/output_file.hpp"
#include "vrp/app/problem.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/plan_json.hpp"
#include "vrp/io/vroom_input.hpp"
#include "vrp/rich/solve.hpp"

namespace Atoll::vrp {
namespace {

// VROOM's, which are also its exit statuses.
constexpr int kInternalError = 1;
constexpr int kInputError = 2;

struct VroomArguments {
  std::string text;
  std::string input = "-";
  std::string output;
  Options options;
  bool wants_geometry = false;
  bool wants_plan_mode = false;
  std::vector<std::string> unused;
};

Json plan_for(const VroomArguments& arguments) {
  if (arguments.wants_geometry)
    throw InputError("Atoll does not honour -g, since it calls no routing server");
  if (arguments.wants_plan_mode) throw InputError("Atoll does not honour -c; `atoll cost` checks a plan");
  const std::string text = arguments.text.empty() ? read_text(arguments.input, kAlwaysUtf8) : arguments.text;
  const LabelledDay labelled = parse_vroom(text, std::nullopt, arguments.options.data_checks());
  Options options = arguments.options;
  options.vrp.initial = labelled.routes;
  check_options(options);
  Communicator alone;
  Session session(options, Observer::none(), alone);
  return plan_document(labelled, rich::search_day(labelled.day, options, session));
}

// Returns the exit status.
int answer(const VroomArguments& arguments) {
  Json document;
  try {
    document = plan_for(arguments);
  } catch (const std::runtime_error& error) {
    document = {{"code", dynamic_cast<const InputError*>(&error) != nullptr ? kInputError : kInternalError},
                {"error", error.what()}};
    fmt::print(stderr, "error: {}\n", error.what());
  }
  const std::string text = json_text(document) + '\n';
  arguments.output.empty() ? fmt::print("{}", text) : write_file(arguments.output, text);
  return document.at("code").get<int>();
}

}  // namespace

void add_vroom_command(CommandLine& line) {
  const auto arguments = std::make_shared<VroomArguments>();
  arguments->options.door = Door::kKeys;
  CLI::App& vroom =
      *line.app.add_subcommand("vroom", "Answer VROOM's input with its output, as its own program does");
  vroom.add_option("JSON", arguments->text, "The input itself");
  vroom.add_option("-i,--input", arguments->input, "A file, in place of standard input");
  vroom.add_option("-o,--output", arguments->output, "A file, in place of standard output");
  vroom.add_option("-l,--limit", arguments->options.stop.seconds, "The seconds to search for");
  vroom.add_option("-t,--threads", arguments->options.threads, "By default, all cores");
  vroom.add_option("-x,--explore,-r,--router,-a,--host,-p,--port", arguments->unused, "These have no effect")
      ->allow_extra_args(false);
  vroom.add_flag("-g,--geometry", arguments->wants_geometry, "Refused");
  vroom.add_flag("-c,--choose-eta", arguments->wants_plan_mode, "Refused");
  vroom.callback([arguments, &line] {
    if (line.communicator.is_root()) line.exit_status = answer(*arguments);
  });
}

}  // namespace Atoll::vrp
