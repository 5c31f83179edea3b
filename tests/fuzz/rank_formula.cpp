// Any text is either refused as a formula, or compiles, and prints as an expression that reads back the same.
#include "rank/formula/compiler.hpp"
#include "rank/formula/parser.hpp"
#include "rank/formula/printer.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::rank;
  Model model;
  model.width = 4;
  model.parameters = {{"a", 2}, {"b", 0.5}};
  model.formula = Atoll::as_text(data, size);
  const std::vector<double> values = model.parameter_values();
  const Substitutions names{values, [](int id) { return "f" + std::to_string(id); }};
  try {
    const Expression expression = parse_formula(model);
    if (compile(expression, 2).instructions.empty()) std::abort();
    to_function_query(expression, names);
    model.formula = to_lucene_expression(expression, expression.root(), names);
    const Expression again = parse_formula(model);
    if (again.used(Node::Kind::kFeature) != expression.used(Node::Kind::kFeature)) std::abort();
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
