#include "rank/io/exports.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "io/json.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// Engines add in single precision; this share of the constant covers their rounding.
constexpr double kMargin = 1e-3;

// Something that an engine multiplies by a weight: a feature, or one ramp of it.
struct Input {
  std::string name;
  double weight = 0;
  double influence = 0;
  std::string expression = {};  // of a ramp
};

void require_linear(const Model& model, const char* format) {
  if (model.kind == ModelKind::kLinear) return;
  throw InputError(
      fmt::format("the {} format cannot hold an additive model; export it with --format elasticsearch, "
                  "or train with rank.model=linear",
                  format));
}

std::string name_of(int feature, const Model& model, const ExportOptions& options) {
  const std::vector<std::string>& names =
      options.feature_names.empty() ? model.feature_names : options.feature_names;
  return names.empty() ? fmt::format("f{}", feature) : names.at(feature);
}

void require_identifier(const std::string& name) {
  const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (!name.empty() && std::ranges::all_of(name, is_plain) && (name[0] < '0' || name[0] > '9')) return;
  throw InputError(
      fmt::format("the feature name {} cannot stand in a derived expression; give names of letters, "
                  "digits and underscores with --names",
                  quote(name)));
}

std::vector<Input> inputs_of(const Model& model, const ExportOptions& options) {
  std::vector<Input> inputs;
  for (const Term& term : model.terms) {
    const std::string name = name_of(term.feature, model, options);
    if (term.knots.empty()) inputs.push_back({name, term.weight, term.influence});
    for (std::size_t knot = 1; knot < term.knots.size(); ++knot) {
      require_identifier(name);
      const double low = term.knots[knot - 1];
      const double high = term.knots[knot];
      const double rise = term.values[knot] - term.values[knot - 1];
      inputs.push_back({fmt::format("{}_{}_ramp{}", options.name, name, knot), rise / (high - low),
                        std::abs(rise), fmt::format("min(max({}, {}), {}) - ({})", name, low, high, low)});
    }
  }
  return inputs;
}

// What must be added to the weighted inputs, or 0.
double lift_for(const Model& model, const ExportOptions& options) {
  double left_out = model.bias;
  for (const Term& term : model.terms) left_out += term.values.empty() ? 0 : term.values.front();
  const double shortfall = left_out - model.lowest_score;
  return options.non_negative ? std::max(shortfall + kMargin * (1 + std::abs(shortfall)), 0.0) : 0;
}

// These formats have no constant term, but a normaliser that subtracts a mean from one input adds one.
const Input& carrier_of_lift(const std::vector<Input>& inputs) {
  const auto carrier = std::ranges::max_element(
      inputs, {}, [](const Input& input) { return std::pair(input.weight != 0, input.influence); });
  if (carrier != inputs.end() && carrier->weight != 0) return *carrier;
  throw InputError("every weight of the model is zero, so no score can be lifted; drop --non-negative");
}

Json weights_of(const std::vector<Input>& inputs) {
  nlohmann::json weights = nlohmann::json::object();  // sorted, and so quick to fill
  for (const Input& input : inputs) weights[input.name] = input.weight;
  return weights;
}

}  // namespace

std::string to_ranklib(const Model& model, const ExportOptions& options) {
  require_linear(model, "ranklib");
  // Only RankLib's regression model has a constant.
  std::string text = options.non_negative ? "## Linear Regression\n" : "## Coordinate Ascent\n";
  if (model.first_id == 0)
    text += "## RankLib counts features from 1: each id is one more than in the training data.\n";
  if (options.non_negative) text += fmt::format("0:{} ", lift_for(model, options));
  for (const Term& term : model.terms)
    text += fmt::format("{}:{} ", term.feature + 1 - model.first_id, term.weight);
  text.back() = '\n';
  return text;
}

std::string to_elasticsearch(const Model& model, const ExportOptions& options) {
  const std::vector<Input> inputs = inputs_of(model, options);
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
  return json_text(request, 2) + "\n";
}

std::string to_solr(const Model& model, const ExportOptions& options) {
  require_linear(model, "solr");
  const std::vector<Input> inputs = inputs_of(model, options);
  const double lift = lift_for(model, options);
  const Input* const carrier = lift > 0 ? &carrier_of_lift(inputs) : nullptr;
  Json features = Json::array();
  for (const Input& input : inputs) {
    features.push_back({{"name", input.name}});
    if (&input != carrier) continue;
    features.back()["norm"] = {{"class", "org.apache.solr.ltr.norm.StandardNormalizer"},
                               {"params", {{"avg", fmt::format("{}", -lift / input.weight)}, {"std", "1"}}}};
  }
  const Json request{{"class", "org.apache.solr.ltr.model.LinearModel"},
                     {"name", options.name},
                     {"features", features},
                     {"params", {{"weights", weights_of(inputs)}}}};
  return json_text(request, 2) + "\n";
}

}  // namespace Atoll::rank
