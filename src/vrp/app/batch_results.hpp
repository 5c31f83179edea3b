// The result files of a batch: routes.txt and lengths.csv.
#pragma once

#include "app/problem.hpp"
#include "engine/tasks/journal.hpp"
#include "vrp/app/batch_input.hpp"

namespace Atoll::vrp {

// Reads the input once more, and checks and measures each solution of the journal against it. Once the files
// are written, throws RunError if a finished batch has an instance for which no solution was found.
Output write_batch_results(BatchInput& input, Journal& journal, const std::filesystem::path& folder,
                           const Session& session);

}  // namespace Atoll::vrp
