// The data checks of judged documents, wherever they come from. Readers add those that need the text. Each
// throws InputError.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rank/dataset.hpp"
#include "support/data_checks.hpp"

namespace Atoll::rank {

// Training columns that are no features: ids, weights and logged positions. A formula's `named` features are
// taken as meant, and it uses no other.
void check_columns(const Dataset& train, const std::optional<std::vector<int>>& named,
                   const DataChecks& checks);

// Labels that are counts rather than grades, unless the user has chosen their gain.
void check_counts(const Dataset& data, std::optional<Gain> chosen, const DataChecks& checks);

// Distinct names of queries that differ only in letter case.
void check_query_names(std::span<const std::string_view> names, const std::string& origin,
                       const DataChecks& checks);

// The remedy for a column that is no feature.
std::string how_to_ignore(const std::string& column, const DataChecks& checks);

}  // namespace Atoll::rank
