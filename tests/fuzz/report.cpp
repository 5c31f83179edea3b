// Whatever a run's folder holds, a report either refuses it or keeps its text from becoming markup.
#include "report/report.hpp"

#include "support/errors.hpp"
#include "support/text.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  // The five files, separated by form feeds.
  std::vector<std::string> texts;
  for (const std::string_view text : Atoll::split(Atoll::as_text(data, size), '\f')) texts.emplace_back(text);
  texts.resize(5);
  const Atoll::RunFiles files{"run", texts[0], texts[1], texts[2], {texts[3]}, texts[4]};
  try {
    const Atoll::RunReport report = Atoll::run_report(files);
    const std::string pages = report.page + report.drawing + Atoll::comparison_report({files, files});
    if (pages.find("<img") != std::string::npos) std::abort();
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
