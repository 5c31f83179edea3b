// What a problem gives the program: its name, keys, commands, runs, result files and report view.
// CONTRIBUTING.md adds one step by step.
#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/config/config.hpp"
#include "app/report/html.hpp"
#include "engine/session.hpp"
#include "io/json.hpp"

namespace Atoll {

// What a run leaves besides its own files. Only the root rank's counts.
struct Output {
  Json fields = {};       // `best` and the problem's own fields of result.json
  std::string text = {};  // for standard output
  // The report's cards, if the answer in memory gives them more cheaply than Mode::cards() would.
  std::optional<std::string> cards = {};
  bool is_incomplete = false;  // although the search has ended, so that a resume has more to write
  std::string failure = {};    // why the run has no answer, although it has results
};

// How a report words a run.
struct Captions {
  std::string measure = "Fitness";  // what `best` is
  int digits = 9;
  std::optional<std::pair<std::string, double>> unbiased = {};  // a figure that matters more than `best`
  // Of the answer, before `best` and after it.
  html::Figures first_figures = {};
  html::Figures more_figures = {};
  bool shows_generations = true;  // false if the cards show the progress themselves
  // The command that repeats the run, if there is one, and what it asks of the hardware besides the kind of
  // device.
  std::string program = "atoll";
  std::vector<std::string> repeat_settings = {};
  std::string repeat_condition = {};
  std::string why_unrepeatable = {};  // if the run is
};

// A way to run a problem: on one instance, or on a batch. An object serves one job, and holds its settings.
class Mode {
 public:
  virtual ~Mode() = default;

  virtual CommonOptions& options() = 0;
  // Its own, bound to its settings. The first that names data gives a report its title.
  virtual Keys keys() = 0;

  // Refuses settings that are wrong whatever the data. It may settle the device.
  virtual void check(const Config& config) = 0;
  // Called when a run is resumed. Gives the keys that its checkpoint leaves out the values that it ran with.
  virtual void migrate() {}

  // The names of all the files that run() may write.
  virtual std::vector<std::string> result_files() const = 0;
  // Collective. Reads the data, solves, and writes the answer.
  virtual Output run(const Config& config, Session& session, const std::filesystem::path& folder) = 0;

  // These may let the JSON library's exceptions for result.json pass.
  virtual Captions captions(const Json& /*result*/) const { return {}; }
  // The markup that shows the answer in the folder.
  virtual std::string cards(const Json& /*result*/, const std::filesystem::path& /*folder*/) const {
    return "";
  }
};

using MakeMode = std::function<std::unique_ptr<Mode>()>;

// `NAME FILE [KEY=VALUE ...]`, which starts a run without a config file.
struct RunCommand {
  std::string name;
  std::string help;
  std::string argument;         // what the help calls the file
  std::string key;              // that takes the file
  std::string list_key = {};    // that takes any further files, and that one too if there is no `key`
  bool is_optional = false;     // the file
  std::string usual_keys = {};  // lines for --help
};

struct CommandLine;

struct Problem {
  std::string name;  // a value of the key `problem`
  MakeMode single;
  MakeMode batch = {};  // if it has one; it reads batch.input, and keeps a Journal
  // Whether the inputs of `atoll batch` are its own. Those of no problem go to the first that has batches.
  std::function<bool(const std::vector<std::filesystem::path>&, const Encoding&)> recognises_batch = {};
  std::optional<RunCommand> command = {};
  std::function<void(CommandLine&)> add_other_commands = {};
  std::string examples = {};  // lines for --help
};

}  // namespace Atoll
