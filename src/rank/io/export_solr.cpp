// The exports for Solr: models for its Learning to Rank module, and function queries.
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "rank/formula/names.hpp"
#include "rank/formula/parser.hpp"
#include "rank/formula/printer.hpp"
#include "rank/io/export_inputs.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// A network's matrix is dense, and so grows with the square of the features.
constexpr std::size_t kMaxMatrixEntries = 20'000'000;

Json model_request(const char* java_class, const Json& features, const Json& parameters,
                   const ExportOptions& options) {
  Json request{{"class", java_class}, {"name", options.name}};
  if (!options.store.empty()) request["store"] = options.store;
  request["features"] = features;
  request["params"] = parameters;
  return request;
}

Json linear_model(const Model& model, const ExportOptions& options) {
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
  return model_request("org.apache.solr.ltr.model.LinearModel", features, {{"weights", weights_of(inputs)}},
                       options);
}

// Of the piece that ends at the knot; 0 outside the curve.
double slope_before(const Term& term, std::size_t knot) {
  if (knot == 0 || knot == term.knots.size()) return 0;
  return (term.values[knot] - term.values[knot - 1]) / (term.knots[knot] - term.knots[knot - 1]);
}

// A curve is its last value plus a multiple of max(knot - x, 0) for each knot. Those vanish for large values,
// where multiples of max(x - knot, 0) would have to cancel in single precision.
Json neural_network(const Model& model, const ExportOptions& options) {
  std::size_t units = 0;
  for (const Term& term : model.terms) units += term.knots.size();
  if (units * model.terms.size() > kMaxMatrixEntries) {
    throw InputError(
        fmt::format("Solr's network would have {} weights, and the limit is {}; train with rank.max_features",
                    units * model.terms.size(), kMaxMatrixEntries));
  }
  Json features = Json::array();
  Json matrix = Json::array();
  std::vector<double> knots;
  std::vector<double> slope_changes;
  double constant = lift_for(model, options);
  for (const Term& term : model.terms) {
    std::vector<double> row(model.terms.size());  // Solr refuses integers
    row[features.size()] = -1;
    features.push_back({{"name", exported_name(term.feature, model, options)}});
    for (std::size_t knot = 0; knot < term.knots.size(); ++knot) {
      matrix.push_back(row);
      knots.push_back(term.knots[knot]);
      slope_changes.push_back(slope_before(term, knot + 1) - slope_before(term, knot));
    }
    constant += term.values.back() - term.values.front();
  }
  const Json hidden{{"matrix", matrix}, {"bias", knots}, {"activation", "relu"}};
  const Json output{{"matrix", Json::array({slope_changes})},
                    {"bias", Json::array({constant})},
                    {"activation", "identity"}};
  return model_request("org.apache.solr.ltr.model.NeuralNetworkModel", features,
                       {{"layers", Json::array({hidden, output})}}, options);
}

// Other names would be read as numbers, Booleans or syntax.
std::string field_named(const std::string& name) {
  if (std::ranges::all_of(split(name, '.'), is_identifier) && name != "true" && name != "false") return name;
  return "field(" + json_text(name) + ")";
}

// Without def(), a missing value would be left out of a maximum and make a comparison false, rather than
// count as 0.
std::string function_query(const Model& model, const ExportOptions& options) {
  const Expression expression = parse_formula(model);
  const std::vector<double> values = model.parameter_values();
  const auto feature = [&](int id) {
    return fmt::format("def({},0)", field_named(exported_name(id, model, options)));
  };
  const std::string query = to_function_query(expression, {values, feature});
  // Solr would score everything below 0 as 0. This leaves scores above 1e-12 as they are, and maps all others
  // into the floats below that, in their order.
  return options.non_negative ? fmt::format("max({0},div(1e-24,sub(2e-12,min({0},1e-12))))", query) : query;
}

}  // namespace

std::string to_solr(const Model& model, const ExportOptions& options) {
  switch (model.kind) {
    case ModelKind::kLinear:
      return json_text(linear_model(model, options), 2) + "\n";
    case ModelKind::kAdditive:
      return json_text(neural_network(model, options)) + "\n";
    case ModelKind::kFormula:
      return function_query(model, options) + "\n";
    case ModelKind::kFusion:
      break;
  }
  refuse_export(model, "solr");
}

}  // namespace Atoll::rank
