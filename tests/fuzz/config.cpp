// Any text is either refused as a config, or stored in a form that reads back the same.
#include "config/config.hpp"

#include "io/input_file.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll;
  // The file, then after a form feed a word of the command line.
  const std::vector<std::string_view> parts = split(as_text(data, size), '\f');
  Config config;
  std::string stored;
  try {
    config.read_toml(decode_file(std::string(parts[0]), "config.toml").utf8, "/fuzz/config.toml");
    if (parts.size() > 1) config.override_with(parts[1]);
    config.check_problem();
    stored = config.to_toml();
  } catch (const InputError&) {
    return 0;
  }
  Config again;
  again.read_toml(stored, "/fuzz/checkpoint");
  config.continue_from(again);
  static_cast<void>(again.settings());
  return 0;
}
