// Any text is either refused as a model, or gives one that scores finitely, exports and reads back the same.
#include <cmath>

#include "rank/io/exports.hpp"
#include "rank/io/model_file.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::rank;
  Model model;
  try {
    model = model_from_json(Atoll::as_text(data, size), "model.json");
  } catch (const Atoll::InputError&) {
    return 0;
  }
  for (const Term& term : model.terms) {
    if (!std::isfinite(term.at(-3e38) + term.at(0.5) + term.at(3e38))) std::abort();
  }
  const std::string stored = model_to_json(model);
  if (model_to_json(model_from_json(stored, "model.json")) != stored) std::abort();
  ExportOptions options;
  options.non_negative = true;
  for (const auto write : {to_ranklib, to_elasticsearch, to_opensearch, to_solr, to_expression}) {
    try {
      write(model, options);
    } catch (const Atoll::InputError&) {
    }
  }
  return 0;
}
