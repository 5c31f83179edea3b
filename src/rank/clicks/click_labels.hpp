// Turns click logs into judgments.
#pragma once

#include <span>

#include "rank/solve.hpp"

namespace Atoll::rank {

// In each part that is a log, a query's rows of one document become one row, and rows that were never shown
// go. A document's gain is then its clicks over the times that it was looked at. The first part is the
// training data, `features` are those in use, and rank.gain is resolved. Returns the bias, if any part is a
// log. Throws InputError.
std::optional<PositionBias> label_by_clicks(std::span<Dataset* const> parts, std::span<const int> features,
                                            const RankOptions& options, const DataChecks& checks,
                                            Observer& observer);

}  // namespace Atoll::rank
