// VROOM's input, and after a form feed an earlier plan.
#include "tests/fuzz/day_plans.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "vrp/io/vroom_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::vrp;
  const std::string_view text = Atoll::as_text(data, size);
  const std::size_t cut = text.find('\f');
  try {
    const bool has_matrix = text.find("matri") != std::string_view::npos;
    LabelledDay labelled =
        parse_vroom(text.substr(0, cut), has_matrix ? std::nullopt : std::optional(30.0), {});
    std::vector<std::string> unknown;
    if (cut != std::string_view::npos) labelled.routes = parse_plan(text.substr(cut + 1), labelled, unknown);
    plan_and_write(labelled);
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
