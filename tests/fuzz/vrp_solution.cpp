// VRPLIB's solutions. Whatever is accepted must read the same once it has been written.
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "vrp/io/route_files.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::vrp;
  constexpr int kCustomers = 5;
  Routes routes;
  try {
    routes = parse_solution(Atoll::as_text(data, size), "input", kCustomers);
  } catch (const Atoll::InputError&) {
    return 0;
  }
  if (parse_solution(format_solution(routes, 0), "output", kCustomers) != routes) std::abort();
  return 0;
}
