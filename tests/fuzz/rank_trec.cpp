// Any text is either refused as a run and as qrels, or gives metrics from 0 to 1.
#include "rank/fusion/fusion_model.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/io/trec_files.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::rank;
  const std::filesystem::path file = Atoll::as_file(Atoll::as_text(data, size));
  for (const auto read : {read_run, read_qrels}) {
    try {
      const TrecTable table = read(file, Atoll::kDefaultEncoding, {});  // serves as both
      const Dataset pool = pool_runs({&table, 1}, &table);
      const std::vector<double> scores = predict(fusion_model(pool, std::vector{1.0}, {}), pool, 1);
      for (const double value : evaluate(pool, scores, trec_metrics(10, 100), {}, {})) {
        if (!(0 <= value && value <= 1 + 1e-9)) std::abort();
      }
    } catch (const Atoll::InputError&) {
    }
  }
  return 0;
}
