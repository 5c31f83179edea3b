#include "rank/io/export_inputs.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "rank/formula/names.hpp"
#include "rank/formula/parser.hpp"
#include "rank/formula/printer.hpp"
#include "rank/io/model_file.hpp"
#include "support/errors.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// Engines add in single precision; this share of the constant covers their rounding.
constexpr double kMargin = 1e-3;

// A feature set refuses a name that it already has, so derived features carry their model's hash.
std::string suffix_of(const Model& model) {
  return fmt::format("{:08x}", Hash().add(bytes_of(model_to_json(model))).value() >> 32);
}

Input formula_input(const Model& model, const ExportOptions& options) {
  const Expression expression = parse_formula(model);
  const std::vector<double> values = model.parameter_values();
  const auto variable = [&](int feature) { return exported_variable(feature, model, options); };
  return {fmt::format("{}_formula_{}", options.name, suffix_of(model)), 1, 1,
          to_lucene_expression(expression, expression.root(), {values, variable})};
}

}  // namespace

std::string exported_name(int feature, const Model& model, const ExportOptions& options) {
  const std::vector<std::string>& names =
      options.feature_names.empty() ? model.feature_names : options.feature_names;
  return names.empty() ? fmt::format("f{}", feature) : names.at(feature);
}

std::string exported_variable(int feature, const Model& model, const ExportOptions& options) {
  std::string name = exported_name(feature, model, options);
  if (std::ranges::all_of(split(name, '.'), is_identifier)) return name;
  throw InputError(
      fmt::format("the feature name {} cannot stand in a derived expression; give names of letters, "
                  "digits and underscores with --names",
                  quote(name)));
}

std::vector<Input> inputs_of(const Model& model, const ExportOptions& options) {
  if (model.kind == ModelKind::kFormula) return {formula_input(model, options)};
  const std::string suffix = suffix_of(model);
  std::vector<Input> inputs;
  for (const Term& term : model.terms) {
    if (term.knots.empty())
      inputs.push_back({exported_name(term.feature, model, options), term.weight, term.influence});
    for (std::size_t knot = 1; knot < term.knots.size(); ++knot) {
      const std::string name = exported_variable(term.feature, model, options);
      const double low = term.knots[knot - 1];
      const double high = term.knots[knot];
      const double rise = term.values[knot] - term.values[knot - 1];
      inputs.push_back({fmt::format("{}_{}_ramp{}_{}", options.name, name, knot, suffix), rise / (high - low),
                        std::abs(rise), fmt::format("min(max({}, {}), {}) - ({})", name, low, high, low)});
    }
  }
  return inputs;
}

double lift_for(const Model& model, const ExportOptions& options) {
  double left_out = model.bias;
  for (const Term& term : model.terms) left_out += term.values.empty() ? 0 : term.values.front();
  const double shortfall = left_out - model.lowest_score;
  return options.non_negative ? std::max(shortfall + kMargin * (1 + std::abs(shortfall)), 0.0) : 0;
}

const Input& carrier_of_lift(const std::vector<Input>& inputs) {
  const auto carrier = std::ranges::max_element(
      inputs, {}, [](const Input& input) { return std::pair(input.weight != 0, input.influence); });
  if (carrier != inputs.end() && carrier->weight != 0) return *carrier;
  throw InputError("every weight of the model is zero, so it ranks nothing; train it again");
}

Json weights_of(const std::vector<Input>& inputs) {
  nlohmann::json weights = nlohmann::json::object();  // sorted, and so quick to fill
  for (const Input& input : inputs) weights[input.name] = input.weight;
  return weights;
}

void refuse_export(const Model& model, const char* format) {
  const bool is_fusion = model.kind == ModelKind::kFusion;
  throw InputError(fmt::format("the {} format cannot hold {} {} model; export it with --format {}", format,
                               model.kind == ModelKind::kAdditive ? "an" : "a", name_of(model.kind),
                               is_fusion ? "opensearch" : "elasticsearch, opensearch, solr or expression"));
}

}  // namespace Atoll::rank
