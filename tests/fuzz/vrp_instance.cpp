// VRPLIB and Solomon's text. The first routes of whatever is accepted must keep its loads and windows.
#include "tests/fuzz/fuzz_input.hpp"
#include "vrp/io/reader.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/savings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::vrp;
  try {
    Instance instance = parse_instance(Atoll::as_text(data, size), "input");
    Options options;
    const Prepared prepared(instance, options);
    instance.vehicles.reset();
    if (!violations(instance, prepared.legs(), savings_routes(prepared, 1)).empty()) std::abort();
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
