// A damaged checkpoint is refused, and never read past its end.
#include "engine/checkpoint.hpp"

#include <sstream>

#include "tests/fuzz/fuzz_input.hpp"
#include "tests/fuzz/true_checksums.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string raw(Atoll::as_text(data, size));
  for (const std::string& content : {raw, Atoll::with_true_checksums(raw)}) {
    std::istringstream file(content);
    try {
      Atoll::verify_checkpoint(file);
    } catch (const Atoll::RunError&) {
    } catch (const Atoll::InputError&) {
    }
  }
  return 0;
}
