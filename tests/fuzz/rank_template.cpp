// Any template is refused or filled, and one without names stays as it is.
#include "rank/io/exports.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::rank;
  Model model;
  model.kind = ModelKind::kFormula;
  model.parameters = {{"a", -1e-300}, {"b", 1e300}};
  const std::string text(Atoll::as_text(data, size));
  try {
    fill_template(model, text, {});
  } catch (const Atoll::InputError&) {
  }
  model.parameters = {};
  if (fill_template(model, text, {}) != text) std::abort();
  return 0;
}
