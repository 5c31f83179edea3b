// A fine feature is one whose values in a query are too close for a float to order, as timestamps are. The
// search works in floats, so it gets each query's values less a base of the query's own. That changes no
// ranking by a score that is linear in the feature.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "rank/dataset.hpp"

namespace Atoll::rank {

using ValueOf = std::function<double(const Document&)>;

// Whether these values of the documents are fine.
bool are_fine(const Dataset& data, const ValueOf& value_of);

// The value furthest from 0, since a 0 may stand for none.
double query_base(std::span<const Document> documents, const ValueOf& value_of);

// The ids, ascending.
std::vector<int> find_fine_features(const Dataset& data);

// The same values, but with those of these features split anew: a query's base goes to the offsets, and the
// floats hold the rest. The data must be dense.
Dataset with_query_bases(Dataset data, const std::vector<int>& ids);

}  // namespace Atoll::rank
