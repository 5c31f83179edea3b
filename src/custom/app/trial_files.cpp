#include "custom/app/trial_files.hpp"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "custom/trials/trial.hpp"
#include "io/csv.hpp"
#include "io/output_file.hpp"

namespace Atoll::custom {
namespace {

Json json_of_value(const Parameter& parameter, std::span<const double> values) {
  if (parameter.permutation > 0) return std::vector<int>(values.begin(), values.end());
  if (parameter.is_number())
    return parameter.integer ? Json(static_cast<std::int64_t>(values[0])) : Json(values[0]);
  // A config's choices may be numbers, and "007" is none.
  const std::string& choice = parameter.choices[static_cast<std::size_t>(values[0])];
  const Json number = parse_real(choice) ? Json::parse(choice, nullptr, /*allow_exceptions=*/false) : Json();
  return number.is_number() && number.dump() == choice ? number : Json(choice);
}

Json description_of(const Parameter& parameter) {
  if (parameter.permutation > 0) return {{"name", parameter.name}, {"permutation", parameter.permutation}};
  if (!parameter.is_number()) return {{"name", parameter.name}, {"choices", parameter.choices}};
  return {{"name", parameter.name},
          {"min", parameter.min},
          {"max", parameter.max},
          {"log", parameter.log},
          {"integer", parameter.integer}};
}

}  // namespace

Json TrialFiles::json_of(const Trial& trial) const {
  Json parameters = Json::object();
  for (std::size_t index = 0; index < box_.parameters.size(); ++index)
    parameters[box_.parameters[index].name] =
        json_of_value(box_.parameters[index], space_.values_of(trial.point, index));
  const auto constraints = trial.values.begin() + box_.objectives;
  return {{"trial", trial.index},
          {"parameters", parameters},
          {"objectives", std::vector(trial.values.begin(), constraints)},
          {"constraints", std::vector(constraints, trial.values.end())}};
}

std::string TrialFiles::header(int constraints) const {
  // A parameter keeps its name.
  const auto own = [&](std::string name) {
    while (std::ranges::count(box_.parameters, name, &Parameter::name) > 0) name += '_';
    return name;
  };
  std::vector names{own("trial")};
  for (const Parameter& parameter : box_.parameters) names.push_back(csv_text(parameter.name));
  for (int objective = 1; objective <= box_.objectives; ++objective)
    names.push_back(own(box_.objectives == 1 ? "objective" : fmt::format("objective_{}", objective)));
  for (int constraint = 1; constraint <= constraints; ++constraint)
    names.push_back(own(fmt::format("constraint_{}", constraint)));
  return fmt::format("{},{},{}\n", fmt::join(names, ","), own("seconds"), own("failure"));
}

std::string TrialFiles::row(const Trial& trial, int constraints) const {
  std::string text = std::to_string(trial.index);
  for (std::size_t index = 0; index < box_.parameters.size(); ++index) {
    std::string cell = space_.text_of(trial.point, index);
    // A spreadsheet would read "1,0" as one number.
    if (box_.parameters[index].permutation > 0) std::ranges::replace(cell, ',', ' ');
    text += ',' + (box_.parameters[index].choices.empty() ? cell : csv_cell(cell));
  }
  const std::string values = trial.values.empty() ? std::string(box_.objectives + constraints - 1, ',')
                                                  : fmt::format("{}", fmt::join(trial.values, ","));
  return fmt::format("{},{},{:.6f},{}\n", text, values, trial.seconds, csv_text(trial.failure));
}

void TrialFiles::write_answer(const BlackBoxAnswer& answer) const {
  if (!answer.best || !answer.is_feasible) {
    for (const char* const name : {kBestFile, kFrontFile}) std::filesystem::remove(folder_ / name);
    return;
  }
  write_file(folder_ / kBestFile, json_text(json_of(*answer.best), 2) + "\n");
  if (answer.front.empty()) return;
  const int constraints = static_cast<int>(answer.best->values.size()) - box_.objectives;
  std::string table = header(constraints);
  for (const Trial& trial : answer.front) table += row(trial, constraints);
  write_file(folder_ / kFrontFile, table);
}

void TrialFiles::write_evaluations(Journal& journal, const Minimum& minimum) const {
  const int constraints = minimum.constraints.value_or(0);
  OutputFile file(folder_ / kEvaluationsFile);
  file.write(bytes_of(header(constraints)));
  for (std::int64_t index = 0; index < minimum.end; ++index) {
    const std::optional<Solution> stored = journal.read(index);
    if (!stored) continue;
    Trial trial = decode(*stored);
    judge(trial, box_.objectives, minimum.constraints);
    file.write(bytes_of(row(trial, constraints)));
  }
  file.commit();
}

Json TrialFiles::fields(const Minimum& minimum) const {
  const BlackBoxAnswer& answer = minimum.answer;
  Json space = Json::array();
  for (const Parameter& parameter : box_.parameters) space.push_back(description_of(parameter));
  Json fields{{"best", nullptr},
              {"feasible", answer.is_feasible},
              {"failures", answer.failures},
              {"objectives", box_.objectives},
              {"constraints", minimum.constraints.value_or(0)},
              {"space", space}};
  if (!answer.best) return fields;
  if (answer.is_feasible)
    fields["best"] = (answer.front.empty() ? *answer.best : answer.front.front()).values[0];
  if (box_.objectives > 1) fields["front"] = answer.front.size();
  fields[answer.is_feasible ? "answer" : "nearest"] = json_of(*answer.best);
  return fields;
}

std::string TrialFiles::text(const BlackBoxAnswer& answer) const {
  if (!answer.best || !answer.is_feasible) return "";
  std::string text = answer.front.empty() ? ""
                                          : fmt::format("front of {} points, of which this is a compromise\n",
                                                        answer.front.size());
  text +=
      fmt::format("objective {}\n", fmt::join(std::span(answer.best->values).first(box_.objectives), " "));
  for (std::size_t index = 0; index < box_.parameters.size(); ++index) {
    const std::string line = box_.parameters[index].name + ' ' + space_.text_of(answer.best->point, index);
    text += replace_control_characters(line, ' ') + '\n';
  }
  return text;
}

}  // namespace Atoll::custom
