// A batch's result files: tours.txt, lengths.csv and labelled.txt, in the order of the input.
#pragma once

#include <cstdint>
#include <filesystem>

#include "run/batch_input.hpp"
#include "run/journal.hpp"

namespace Atoll {

// Sums over the solved instances.
struct BatchFigures {
  std::int64_t instances = 0;  // solved or not
  std::int64_t solved = 0;
  std::int64_t impassable = 0;
  std::int64_t runs = 0;
  double length = 0;
  double spread = 0;  // the worst run's excess over the best
  std::int64_t references = 0;
  std::int64_t no_longer = 0;  // than their references
  double gap = 0;
};

// Reads the input once more, beside the journal, so that neither is held in memory.
BatchFigures write_batch_results(BatchInput& input, Journal& journal, const Options& options,
                                 const std::filesystem::path& folder, int threads);

}  // namespace Atoll
