// Tied scores keep the file's order, so a file that is sorted by label flatters any model with ties.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "rank/metrics.hpp"

namespace Atoll::rank {

// Whether nearly all queries list their documents from the best label down.
bool is_sorted_by_label(const Dataset& data);

// For such data: a warning if the metric owes something to that order. Scores are by row.
std::optional<std::string> label_order_warning(const Dataset& data, std::span<const double> scores,
                                               const Metric& metric, EmptyQueries empty);

}  // namespace Atoll::rank
