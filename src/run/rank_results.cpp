#include "run/rank_results.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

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

}  // namespace

Json ranking_fields(const RankResult& result) {
  Json fields{{"best", result.parts.front().fitness}};
  Json baselines = Json::object();
  const auto add_baseline = [&](const char* name, const EvaluatedModel& baseline) {
    baselines[name] = metrics_by_part(baseline);
    if (baseline.ties_averaged) fields["ties_averaged"].push_back(name);
  };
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
  return fields;
}

std::string ranking_table(const RankResult& result) {
  std::string table = fmt::format("{:<28}", result.model.fitness);
  for (const PartMetrics& part : result.parts) table += fmt::format("{:>10}", part.part);
  table += '\n' + table_row("model", result);
  if (result.ridge_seed) table += table_row("ridge seed", *result.ridge_seed);
  if (result.best_feature) {
    const rank::Term& term = best_feature_of(result);
    const std::string name = feature_name(result.model, term.feature) + (term.weight < 0 ? ", negated" : "");
    table += table_row("best feature (" + name + ")", *result.best_feature);
  }
  if (result.majority_label) {
    // The fitness is accuracy, to which the convention does not apply.
    return table + table_row(fmt::format("majority label ({})", result.majority_label->model.bias),
                             *result.majority_label);
  }
  return table + "(" + result.convention + ")\n";
}

}  // namespace Atoll
