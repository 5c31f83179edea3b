// Whatever a run's folder holds, a report either refuses it or keeps its text from becoming markup.
#include "app/report/report.hpp"

#include <unistd.h>

#include <array>
#include <fstream>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "tests/common/problems.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll;
  const std::filesystem::path folder = "/dev/shm/atoll-fuzz-" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  // The files are separated by form feeds.
  std::vector<std::string_view> texts = split(as_text(data, size), '\f');
  const std::array names{"result.json", "history.csv",     "config.toml", "route.csv",
                         "model.json",  "evaluations.csv", "front.csv"};
  for (std::size_t at = 0; at < std::min(texts.size(), names.size()); ++at) {
    if (!texts[at].empty()) std::ofstream(folder / names[at]) << texts[at];
  }
  try {
    const RunRecord run = read_run_record(folder, all_problems());
    if ((run_report(run) + comparison_report({run, run})).find("<img") != std::string::npos) std::abort();
  } catch (const InputError&) {
  }
  std::filesystem::remove_all(folder);
  return 0;
}
