// Whatever a checkpoint with true checksums holds, a resume either refuses it or runs on safely. This reaches
// each search's own reader. Run it from the root of the checkout.
#include <fstream>

#include "app/run/run.hpp"
#include "io/input_file.hpp"
#include "tests/common/problems.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "tests/fuzz/true_checksums.hpp"

namespace Atoll {
namespace {

namespace fs = std::filesystem;

// The fixture's config fixes the population and the stop, so no input makes a long run.
Config config_for(const std::string& checkpoint) {
  const auto has = [&](const char* word) { return checkpoint.find(word) != std::string::npos; };
  const std::string name = has("\"order\"")  ? "order"
                           : has("\"eax\"")  ? "eax"
                           : has("accuracy") ? "accuracy"
                                             : "rank";
  const fs::path file = "tests/fixtures/format-1/" + name + ".toml";
  Config config(all_problems().keys());
  config.read_toml(read_text(file, kAlwaysUtf8), file);
  for (const char* const setting : {"device=cpu", "threads=1"}) config.override_with(setting);
  return config;
}

void resume(const std::string& checkpoint) {
  static Communicator communicator;
  const fs::path folder = "/dev/shm/atoll-fuzz-" + std::to_string(getpid());  // where a sync costs nothing
  fs::create_directory(folder);
  std::ofstream(folder / "checkpoint", std::ios::binary) << checkpoint;
  Config config = config_for(checkpoint);
  config.override_with("output=" + folder.string());
  try {
    run_job(all_problems(), config, Reuse::kResume, communicator, Observer::none(), {});
  } catch (const RunError&) {
  } catch (const InputError&) {
  }
  fs::remove_all(folder);
}

}  // namespace
}  // namespace Atoll

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Atoll::resume(Atoll::with_true_checksums(std::string(Atoll::as_text(data, size))));
  return 0;
}
