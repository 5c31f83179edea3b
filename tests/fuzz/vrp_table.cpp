// A table of stops, and after form feeds one of vehicles and a matrix.
#include "support/text.hpp"
#include "tests/fuzz/day_plans.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "vrp/io/day_table.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::vrp;
  const std::vector<std::string_view> parts = Atoll::split(Atoll::as_text(data, size), '\f');
  TableSettings settings{.speed = 30};
  // A vehicle's own matrix is a path, and none may be opened.
  if (parts.size() > 1 && Atoll::to_upper(parts[1]).find("MATRIX") != std::string::npos) return 0;
  if (parts.size() > 1) settings.vehicles = {std::string(parts[1]), "vehicles"};
  if (parts.size() == 1) settings.capacity = "100";
  if (parts.size() > 2) {
    settings.speed.reset();
    settings.matrix = [&](int rows) {
      return parse_travel_matrix(std::string(parts[2]), "matrix", rows, {});
    };
  }
  try {
    plan_and_write(parse_day_table(parts[0], "stops", settings, {}));
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
