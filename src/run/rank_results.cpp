#include "run/rank_results.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "io/output_file.hpp"
#include "run/rank_comparison.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

Json metrics_by_part(const EvaluatedModel& evaluated) {
  Json json;
  for (const PartMetrics& part : evaluated.parts) {
    for (const auto& [metric, value] : part.metrics) json[part.part][metric] = value;
  }
  return json;
}

const rank::Term& best_feature_of(const RankResult& result) {
  return result.best_feature.value().model.terms.front();
}

std::string feature_name(const rank::Model& model, int feature) {
  return model.feature_names.empty() ? std::to_string(feature) : model.feature_names[feature];
}

std::string table_row(const std::string& title, const EvaluatedModel& evaluated) {
  std::string row = fmt::format("{:<28.27}", title);
  for (const PartMetrics& part : evaluated.parts) row += fmt::format("{:>10.6f}", part.fitness);
  if (evaluated.ties_averaged) row += "  (mean of ties in the file's order and in reverse)";
  return row + '\n';
}

// The run that a baseline consists of.
std::string run_of(const NamedBaseline& best_run) {
  const rank::Model& model = best_run.evaluated.model;
  return feature_name(model, model.terms.front().feature);
}

// What was tuned, if it is few enough numbers to read: a formula's parameters, or the runs' weights.
std::vector<rank::ParameterValue> tuned_values(const rank::Model& model) {
  if (model.kind != rank::ModelKind::kFusion) return model.parameters;
  std::vector<rank::ParameterValue> weights;
  weights.reserve(model.terms.size());
  for (const rank::Term& term : model.terms)
    weights.push_back({feature_name(model, term.feature), term.weight});
  return weights;
}

Json effect_fields(const ParameterEffect& effect) {
  const rank::Parameter& parameter = effect.parameter;
  Json curve = Json::array();
  for (const auto& [value, fitness] : effect.curve) curve.push_back({value, fitness});
  return {{"name", parameter.name}, {"value", effect.value}, {"start", parameter.start.value()},
          {"min", parameter.min},   {"max", parameter.max},  {"log", parameter.log},
          {"gain", effect.gain},    {"curve", curve}};
}

Json ranking_fields(const RankResult& result) {
  Json fields{{"best", result.parts.front().fitness}};
  Json baselines = Json::object();
  const auto add_baseline = [&](const char* name, const EvaluatedModel& baseline) {
    baselines[name] = metrics_by_part(baseline);
    if (baseline.ties_averaged) fields["ties_averaged"].push_back(name);
  };
  for (const NamedBaseline& baseline : result.baselines) {
    add_baseline(baseline.name.c_str(), baseline.evaluated);
    if (baseline.name == "best_run") fields["best_run"] = run_of(baseline);
  }
  if (result.ridge_seed) add_baseline("ridge_seed", *result.ridge_seed);
  if (result.best_feature) {
    const rank::Term& term = best_feature_of(result);
    add_baseline("best_feature", *result.best_feature);
    fields["best_feature"] = {{"id", term.feature},
                              {"name", feature_name(result.model, term.feature)},
                              {"negated", term.weight < 0}};
  }
  if (result.majority_label) {
    add_baseline("majority_label", *result.majority_label);
    fields["majority_label"] = result.majority_label->model.bias;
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
  for (const auto& [name, value] : tuned_values(result.model))
    fields[result.model.kind == rank::ModelKind::kFusion ? "weights" : "parameters"][name] = value;
  for (const ParameterEffect& effect : result.effects) fields["effects"].push_back(effect_fields(effect));
  return fields;
}

std::string ranking_table(const RankResult& result) {
  std::string table = fmt::format("{:<28}", result.model.fitness);
  for (const PartMetrics& part : result.parts) table += fmt::format("{:>10}", part.part);
  table += '\n' + table_row("model", result);
  for (const NamedBaseline& baseline : result.baselines) {
    std::string title = baseline.name;
    std::ranges::replace(title, '_', ' ');
    table += table_row(baseline.name == "best_run" ? title + " (" + run_of(baseline) + ")" : title,
                       baseline.evaluated);
  }
  if (result.ridge_seed) table += table_row("ridge seed", *result.ridge_seed);
  if (result.best_feature) {
    const rank::Term& term = best_feature_of(result);
    const std::string name = feature_name(result.model, term.feature) + (term.weight < 0 ? ", negated" : "");
    table += table_row("best feature (" + name + ")", *result.best_feature);
  }
  if (result.majority_label)
    table += table_row(fmt::format("majority label ({})", result.majority_label->model.bias),
                       *result.majority_label);
  return result.model.fitness == "accuracy" ? table : table + "(" + result.convention + ")\n";
}

}  // namespace

JobOutput ranking_output(const RankResult& result, const std::filesystem::path& folder) {
  write_file(folder / "per-query.csv", per_query_table(result));
  std::string text = ranking_table(result);
  // The gain over a seed, which the user never had, is left to result.json and the report.
  const bool is_users_gain =
      std::ranges::count(result.baselines, result.compared_with, &NamedBaseline::name) > 0;
  if (is_users_gain || !result.fold_fitness.empty()) text += comparison_text(result);
  for (const auto& [name, value] : tuned_values(result.model))
    text += fmt::format("{} = {:.6g}\n", replace_control_characters(name, '?'), value);
  return {result.run, ranking_fields(result), text};
}

}  // namespace Atoll
