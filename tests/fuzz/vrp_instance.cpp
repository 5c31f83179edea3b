// VRPLIB and Solomon's text. The first routes of whatever is accepted must keep its loads and windows.
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "vrp/io/reader.hpp"
#include "vrp/task.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::vrp;
  try {
    Instance instance = parse_instance(Atoll::as_text(data, size), "input");
    instance.vehicles.reset();
    Atoll::VrpOptions options;
    const Task task(std::move(instance), options, {}, 1);
    if (!task.answer_from(task.first().routes).violations.empty()) std::abort();
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
