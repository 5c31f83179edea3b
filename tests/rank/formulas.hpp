// What the tests of formulas share.
#pragma once

#include "rank/formula/parser.hpp"
#include "tests/common/testing.hpp"
#include "tests/rank/examples.hpp"

namespace Atoll::rank {

// Over the features x, y and z, and the parameters a and b.
inline Model formula_model(std::string formula, double a = 2, double b = 0.5) {
  Model model;
  model.kind = ModelKind::kFormula;
  model.width = 4;
  model.feature_names = {"", "x", "y", "z"};
  model.formula = std::move(formula);
  model.parameters = {{"a", a}, {"b", b}};
  return model;
}

}  // namespace Atoll::rank
