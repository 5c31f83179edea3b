// The data checks of runs against their qrels, wherever they come from.
#pragma once

#include <span>

#include "rank/dataset.hpp"
#include "rank/trec.hpp"
#include "support/data_checks.hpp"

namespace Atoll::rank {

// As pool_runs(), for runs that pass. Throws InputError.
Dataset checked_pool(std::span<const TrecTable> runs, const TrecTable& qrels, const DataChecks& checks);

}  // namespace Atoll::rank
