// The exports for Elasticsearch and OpenSearch.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "rank/io/export_inputs.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

// The engines' defaults.
constexpr std::size_t kMaxCompilations = 150;  // of scripts, in five minutes; only in Elasticsearch
constexpr std::size_t kMaxFeaturesInSet = 10'000;
constexpr std::size_t kMaxHybridQueries = 5;

std::size_t derived_features(const Model& model, const std::vector<Input>& inputs) {
  return model.kind == ModelKind::kLinear ? 0 : inputs.size();
}

void warn_of_full_set(const Model& model, const std::vector<Input>& inputs, const ExportOptions& options) {
  const std::size_t features = model.terms.size() + derived_features(model, inputs);
  if (features <= kMaxFeaturesInSet) return;
  options.observer->warn(
      fmt::format("the feature set will need {} features, and may hold {}; train with rank.max_features",
                  features, kMaxFeaturesInSet));
}

Json plugin_request(const Model& model, const std::vector<Input>& inputs, const ExportOptions& options) {
  Json request;
  for (const Input& input : inputs) {
    if (input.expression.empty()) continue;
    request["features"].push_back({{"name", input.name},
                                   {"params", Json::array()},
                                   {"template_language", "derived_expression"},
                                   {"template", input.expression}});
  }
  Json ranker{{"type", "model/linear"}, {"definition", json_text(weights_of(inputs))}};
  if (const double lift = lift_for(model, options); lift > 0) {
    const Input& carrier = carrier_of_lift(inputs);
    ranker["feature_normalizers"][carrier.name]["standard"] = {{"mean", -lift / carrier.weight},
                                                               {"standard_deviation", 1}};
  }
  request["model"] = {{"name", options.name}, {"model", ranker}};
  return request;
}

Json search_pipeline(const Model& model, const ExportOptions& options) {
  if (model.terms.size() > kMaxHybridQueries) {
    throw InputError(
        fmt::format("the model fuses {} runs, and a hybrid query may have {} sub-queries; fuse fewer",
                    model.terms.size(), kMaxHybridQueries));
  }
  // Reciprocal ranks take weights from 3.1 on, but are those within each shard until 3.5.
  const char* const version = model.rank_constant ? "3.5" : "2.10";
  options.observer->note(fmt::format("this search pipeline needs OpenSearch {} or later", version));
  Json parameters;
  std::string runs;
  for (const Term& term : model.terms) {
    parameters["weights"].push_back(term.weight);
    runs += (runs.empty() ? "" : ", ") + exported_name(term.feature, model, options);
  }
  Json processor;
  if (model.rank_constant) {
    processor["score-ranker-processor"]["combination"] = {
        {"technique", "rrf"}, {"rank_constant", *model.rank_constant}, {"parameters", parameters}};
  } else {
    processor["normalization-processor"] = {
        {"normalization", {{"technique", "min_max"}}},
        {"combination", {{"technique", "arithmetic_mean"}, {"parameters", parameters}}}};
  }
  return {
      {"description", fmt::format("{}: for the sub-queries {}, in that order; needs OpenSearch {} or later",
                                  options.name, runs, version)},
      {"phase_results_processors", Json::array({processor})}};
}

}  // namespace

std::string to_opensearch(const Model& model, const ExportOptions& options) {
  if (model.kind == ModelKind::kFusion) return json_text(search_pipeline(model, options), 2) + "\n";
  const std::vector<Input> inputs = inputs_of(model, options);
  warn_of_full_set(model, inputs, options);
  return json_text(plugin_request(model, inputs, options), 2) + "\n";
}

std::string to_elasticsearch(const Model& model, const ExportOptions& options) {
  if (model.kind == ModelKind::kFusion) refuse_export(model, "elasticsearch");
  if (const std::size_t scripts = derived_features(model, inputs_of(model, options));
      scripts > kMaxCompilations) {
    options.observer->warn(fmt::format(
        "Elasticsearch compiles each of the {} derived features, and by default allows {} compilations in "
        "five minutes; raise script.max_compilations_rate, or train with rank.max_features or rank.pieces",
        scripts, kMaxCompilations));
  }
  return to_opensearch(model, options);
}

}  // namespace Atoll::rank
