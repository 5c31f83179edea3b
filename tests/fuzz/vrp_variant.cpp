// VRPLIB's variants, and after a form feed a solution.
#include "tests/fuzz/day_plans.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/reader.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/rich/checks.hpp"
#include "vrp/rich/solve.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::vrp;
  const std::string_view text = Atoll::as_text(data, size);
  const std::size_t cut = text.find('\f');
  try {
    const VariantInstance read = parse_variant_instance(text.substr(0, cut), "input");
    Day day = rich::day_of(checked_instance(read.instance, {}, {}), {});
    if (read.vary) read.vary(day);
    LabelledDay labelled = numbered(rich::checked_day(std::move(day)), read.instance.places);
    if (cut != std::string_view::npos)
      labelled.routes = parse_numbered_solution(text.substr(cut + 1), "solution", labelled.day);
    plan_and_write(labelled);
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
