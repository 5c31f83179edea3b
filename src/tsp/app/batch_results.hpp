// A batch's result files: tours.txt, lengths.csv and labelled.txt, in the order of the input.
#pragma once

#include <cstdint>
#include <filesystem>

#include "app/problem.hpp"
#include "engine/tasks/journal.hpp"
#include "tsp/app/batch_input.hpp"

namespace Atoll::tsp {

// Reads the input once more, beside the journal, so that neither is held in memory.
Output write_batch_results(BatchInput& input, Journal& journal, const Options& options,
                           const std::filesystem::path& folder, const Session& session);

}  // namespace Atoll::tsp
