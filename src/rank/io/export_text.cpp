// The exports that are plain text.
#include <fmt/core.h>

#include <cmath>

#include "rank/io/export_inputs.hpp"

namespace Atoll::rank {

std::string to_ranklib(const Model& model, const ExportOptions& options) {
  if (model.kind != ModelKind::kLinear) refuse_export(model, "ranklib");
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

std::string to_expression(const Model& model, const ExportOptions& options) {
  if (model.kind == ModelKind::kFusion) refuse_export(model, "expression");
  const std::vector<Input> inputs = inputs_of(model, options);
  const double lift = lift_for(model, options);
  if (model.kind == ModelKind::kFormula) {
    const std::string& formula = inputs.front().expression;
    return lift > 0 ? fmt::format("{} + ({})\n", lift, formula) : formula + "\n";
  }
  std::string text = fmt::format("{}", lift);
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const Input& input = inputs[index];
    const std::string value = input.expression.empty()
                                  ? exported_variable(model.terms[index].feature, model, options)
                                  : "(" + input.expression + ")";
    text += fmt::format(" {} {} * {}", input.weight < 0 ? '-' : '+', std::abs(input.weight), value);
  }
  return text + "\n";
}

}  // namespace Atoll::rank
