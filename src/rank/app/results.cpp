#include "rank/app/results.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/output_file.hpp"
#include "rank/app/views.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

Json metrics_by_part(const EvaluatedModel& evaluated) {
  Json json;
  for (const PartMetrics& part : evaluated.parts) {
    for (const auto& [metric, value] : part.metrics) json[part.part][metric] = value;
  }
  return json;
}

std::string feature_name(const Model& model, int feature) {
  return model.feature_names.empty() ? std::to_string(feature) : model.feature_names[feature];
}

struct Baseline {
  std::string name;
  const EvaluatedModel& evaluated;
  std::string detail = {};  // which run, feature or label it is
};

std::vector<Baseline> baselines_of(const RankResult& result) {
  std::vector<Baseline> all;
  for (const auto& [name, evaluated] : result.baselines) {
    const Model& model = evaluated.model;
    all.push_back({name, evaluated, name == "best_run" ? feature_name(model, model.terms[0].feature) : ""});
  }
  if (result.ridge_seed) all.push_back({"ridge_seed", *result.ridge_seed});
  if (const auto& best = result.best_feature) {
    const Term& term = best->model.terms.front();
    all.push_back({"best_feature", *best,
                   feature_name(result.model, term.feature) + (term.weight < 0 ? ", negated" : "")});
  }
  if (const auto& majority = result.majority_label)
    all.push_back({"majority_label", *majority, fmt::format("{}", majority->model.bias)});
  return all;
}

std::string table_row(const std::string& title, const EvaluatedModel& evaluated) {
  std::string row = fmt::format("{:<28.27}", title);
  for (const PartMetrics& part : evaluated.parts) row += fmt::format("{:>10.6f}", part.fitness);

  return row + '\n';
}

// What was tuned, if it is few enough numbers to read: a formula's parameters, or the runs' weights.
std::vector<ParameterValue> tuned_values(const Model& model) {
  if (model.kind != ModelKind::kFusion) return model.parameters;
  std::vector<ParameterValue> weights;
  weights.reserve(model.terms.size());
  for (const Term& term : model.terms) weights.push_back({feature_name(model, term.feature), term.weight});
  return weights;
}

Json effect_fields(const ParameterEffect& effect) {
  const Parameter& parameter = effect.parameter;
  Json curve = Json::array();
  for (const auto& [value, fitness] : effect.curve) curve.push_back({value, fitness});
  return {{"name", parameter.name},
          {"value", effect.value},
          {"start", parameter.start.value()},
          {"min", parameter.min},
          {"max", parameter.max},
          {"log", parameter.log},
          {"gain", finite_or_null(effect.gain)},
          {"curve", curve}};
}

Json ranking_fields(const RankResult& result) {
  Json fields{{"best", result.parts.front().fitness}};
  Json baselines = Json::object();
  for (const auto& [name, evaluated, detail] : baselines_of(result)) {
    baselines[name] = metrics_by_part(evaluated);

    if (name == "best_run") fields[name] = detail;
    if (name == "majority_label") fields[name] = evaluated.model.bias;
    if (name != "best_feature") continue;
    const Term& term = evaluated.model.terms.front();
    fields[name] = {{"id", term.feature},
                    {"name", feature_name(result.model, term.feature)},
                    {"negated", term.weight < 0}};
  }
  fields["fitness"] = result.model.fitness;
  fields["convention"] = result.convention;
  for (const PartMetrics& part : result.parts) {
    fields["data"][part.part] = {{"rows", part.rows}, {"queries", part.queries}};
  }
  fields["held_out"] = result.held_out;
  fields["metrics"] = metrics_by_part(result);
  fields["baselines"] = baselines;
  if (result.blend)
    fields["blend"] = {{"baseline", result.blend->baseline}, {"weight", result.blend->weight}};
  if (!result.fold_fitness.empty()) fields["folds"] = result.fold_fitness;
  fields["comparison"] = comparison_fields(result);
  if (const auto& bias = result.position_bias)
    fields["position_bias"] = {{"source", bias->source}, {"by_position", bias->by_position}};
  for (const auto& [name, value] : tuned_values(result.model))
    fields[result.model.kind == ModelKind::kFusion ? "weights" : "parameters"][name] = value;
  for (const ParameterEffect& effect : result.effects) fields["effects"].push_back(effect_fields(effect));
  return fields;
}

std::string ranking_table(const RankResult& result) {
  std::string table = fmt::format("{:<28}", result.model.fitness);
  for (const PartMetrics& part : result.parts) table += fmt::format("{:>10}", part.part);
  table += '\n' + table_row("model", result);
  for (auto [title, evaluated, detail] : baselines_of(result)) {
    std::ranges::replace(title, '_', ' ');
    table += table_row(detail.empty() ? title : fmt::format("{} ({})", title, detail), evaluated);
  }
  return result.model.fitness == "accuracy" ? table : table + "(" + result.convention + ")\n";
}

}  // namespace

Output ranking_output(const RankResult& result, const std::filesystem::path& folder) {
  write_file(folder / "per-query.csv", per_query_table(result));
  std::string text = ranking_table(result);
  text += comparison_text(result);
  for (const auto& [name, value] : tuned_values(result.model))
    text += fmt::format("{} = {:.6g}\n", replace_control_characters(name, '?'), value);
  const Json fields = ranking_fields(result);
  return {fields, text, model_cards(fields, result.model)};
}

}  // namespace Atoll::rank
