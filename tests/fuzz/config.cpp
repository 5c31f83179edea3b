// Any text is either refused as a config, or stored in a form that reads back the same.
#include "app/config/config.hpp"

#include "support/errors.hpp"
#include "support/text.hpp"
#include "tests/common/problems.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll;
  // The file, then after a form feed a word of the command line.
  const std::vector<std::string_view> parts = split(as_text(data, size), '\f');
  Config config(all_problems().keys());
  std::string stored;
  std::unique_ptr<Mode> mode;
  try {
    config.read_toml(Decoder(kAlwaysUtf8, "config.toml").decode(std::string(parts[0]), /*is_last=*/true),
                     "/fuzz/config.toml");
    if (parts.size() > 1) config.override_with(parts[1]);
    mode = all_problems().choose_mode(config);
    stored = config.to_toml();
  } catch (const InputError&) {
    return 0;
  }
  Config again(all_problems().keys());
  again.read_toml(stored, "/fuzz/checkpoint");
  config.continue_from(again);
  again.fill(all_keys_of(*mode));
  return 0;
}
