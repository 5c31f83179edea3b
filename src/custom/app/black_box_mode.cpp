#include "custom/app/black_box_mode.hpp"

#include <nlohmann/json.hpp>

#include "custom/app/trial_files.hpp"
#include "custom/app/trials_view.hpp"
#include "custom/minimise.hpp"

namespace Atoll::custom {
namespace {

class BlackBoxMode : public Mode {
 public:
  BlackBoxMode(const BlackBox& box, Caller caller, std::function<void(const BlackBoxResult&)> on_result)
      : settings_{box, {}}, caller_(caller), on_result_(std::move(on_result)) {}

  CommonOptions& options() override { return settings_.options; }

  // The first is for reports on the runs of a Definition.
  Keys keys() override { return Keys{file_key(file_)} + black_box_keys(settings_); }

  void check(const Config& config) override {
    BlackBox& box = settings_.box;
    if (caller_ == Caller::kAtoll && box.command.empty())
      config.reject("problem", "set custom.command, or run this with the program that defines the problem");
    refuse_if(file_.has_value(), "custom.file", "name the file in the objective itself");
    if (!box.command.empty())
      resolve(box.directory, std::filesystem::absolute(config.folder_of("custom.command") / "."));
    check_black_box(box, settings_.options);
  }

  std::vector<std::string> result_files() const override {
    return {kBestFile, kFrontFile, kEvaluationsFile, Journal::kFileName};
  }

  Output run(const Config& /*config*/, Session& session, const std::filesystem::path& folder) override {
    const TrialFiles files(settings_.box, folder);
    Journal journal(folder / Journal::kFileName);
    const Minimum minimum = minimise(settings_.box, settings_.options, session, &journal,
                                     [&](const BlackBoxAnswer& answer) { files.write_answer(answer); });
    const BlackBoxAnswer& answer = minimum.answer;
    if (on_result_) on_result_({answer, {session.summary(), settings_.options}});
    if (!session.communicator().is_root()) return {};
    if (answer.failures > 0) {
      session.observer().warn(
          fmt::format("{} evaluation(s) failed, and {} has each one's message; of the first, {}",
                      answer.failures, kEvaluationsFile, answer.first_failure));
    }
    files.write_answer(answer);
    files.write_evaluations(journal, minimum);
    Output output{files.fields(minimum), files.text(answer)};
    output.fields["called_by"] = caller_ == Caller::kAtoll    ? "atoll"
                                 : caller_ == Caller::kPython ? "python"
                                                              : "program";
    if (!answer.is_feasible && !is_interruption(session.summary().stopped_by))
      output.failure =
          fmt::format("no point that was tried meets the constraints; {} has them all", kEvaluationsFile);
    return output;
  }

  Captions captions(const Json& result) const override { return trial_captions(result); }
  std::string cards(const Json& result, const std::filesystem::path& folder) const override {
    return trial_cards(result, folder);
  }

 private:
  BlackBoxSettings settings_;
  Caller caller_;
  std::function<void(const BlackBoxResult&)> on_result_;
  std::optional<std::filesystem::path> file_;
};

}  // namespace

Keys black_box_keys(BlackBoxSettings& settings) {
  BlackBox& box = settings.box;
  return {
      {.name = "custom.command",
       .field = Field(box.command),
       .shows_value = false,
       .help = "A program and its arguments, in which `{NAME}` stands for a parameter's value. Its last line "
               "of output has "
               "the objectives, then the constraints."},
      {.name = "custom.directory",
       .field = Field(box.directory),
       .automatic = true,
       .role = Role::kChangeable,
       .is_input = false,
       .help = "Where the program runs. Auto: the folder of the config."},
      {.name = "custom.timeout",
       .field = Field::duration(box.timeout),
       .bounds = bounds::kNonNegative,
       .role = Role::kChangeable,
       .help = "A program that runs for longer is killed, and counts as the worst."},
      {.name = "custom.objectives",
       .field = Field(box.objectives),
       .bounds = kObjectives,
       .help = "How many values are minimised. With several, the answer is their Pareto front."},
      {.name = "custom.constraints",
       .field = Field(box.constraints),
       .bounds = kConstraints,
       .help = "How many values follow the objectives. Each holds where it is at most 0. Without it, as many "
               "as most of "
               "the first generation give."},
      {.name = "custom.horizon",
       .field = Field(settings.options.custom.horizon),
       .bounds = bounds::kEvaluations,
       .automatic = true,
       .help = "The evaluations for which the search is sized. Auto: `stop.evaluations`, or 1,000 for each "
               "parameter."},
      {.name = "custom.parameters",
       .field = Field(box.parameters),
       .shows_value = false,
       .help = "Each has `min` and `max`, perhaps with `log = true` or `integer = true`; or `choices = "
               "[...]`; or "
               "`permutation = N`. Any may have a `start`."},
  };
}

std::unique_ptr<Mode> make_black_box_mode(const BlackBox& box, Caller caller,
                                          std::function<void(const BlackBoxResult&)> on_result) {
  return std::make_unique<BlackBoxMode>(box, caller, std::move(on_result));
}

}  // namespace Atoll::custom
