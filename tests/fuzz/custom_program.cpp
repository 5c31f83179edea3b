// Any word of a command is either refused or stays one argument, and any output is numbers or is not.
#include "custom/trials/command.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::custom;
  const std::string text(Atoll::as_text(data, size));
  if (const auto values = parse_values(last_line(text)); values && values->empty()) std::abort();
  try {
    Atoll::Parameter order = Atoll::Parameter::order("order", 3);
    const Space space({{"x", 0, 1}, order});
    if (Command({"{x}{order}", text}, space).arguments_for(space.start()).size() != 2) std::abort();
    order.start_text = text;
    if (const Space started({order}); !started.contains(started.start())) std::abort();
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
