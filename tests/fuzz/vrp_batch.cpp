// Neural solvers' lines, NumPy archives, and the lines of routes.txt. The first routes of whatever is
// accepted must keep its loads and windows.
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "vrp/io/batch_reader.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/task.hpp"

namespace Atoll::vrp {
namespace {

void read_batch(std::string_view content) {
  const std::filesystem::path file = as_file(content);
  holds_fleets({file}, kAlwaysUtf8);
  BatchReader reader({file}, kAlwaysUtf8);
  while (const std::optional<BatchEntry> entry = reader.next()) {
    LabelledInstance labelled = entry->load();
    labelled.instance.vehicles.reset();
    VrpOptions options;
    const Task task(std::move(labelled.instance), options, {}, 1);
    violations(task.instance(), task.prepared().legs(), labelled.reference);
    if (!task.answer_from(task.first().routes).violations.empty()) std::abort();
  }
}

void read_routes(std::string_view line) {
  constexpr int kCustomers = 5;
  Routes routes = parse_routes_line(line, kCustomers);
  std::erase(routes, Route());
  std::string written = format_routes_line(routes);
  written.pop_back();
  if (!routes.empty() && parse_routes_line(written, kCustomers) != routes) std::abort();
}

}  // namespace
}  // namespace Atoll::vrp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view content = Atoll::as_text(data, size);
  try {
    content.starts_with('1') ? Atoll::vrp::read_routes(content) : Atoll::vrp::read_batch(content);
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
