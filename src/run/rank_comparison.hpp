// Whether a ranking run helped: its model against the one that it is compared with.
#pragma once

#include <string>

#include "api/rank.hpp"
#include "io/json.hpp"

namespace Atoll {

// The `comparison` of result.json.
Json comparison_fields(const RankResult& result);

// A line for each part that the model was not fitted to or, failing those, for the last part.
std::string comparison_text(const RankResult& result);

// per-query.csv
std::string per_query_table(const RankResult& result);

}  // namespace Atoll
