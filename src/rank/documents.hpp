// A query's documents as a span. Kept apart from dataset.hpp, which is installed and so limited to C++17.
#pragma once

#include <span>

#include "rank/dataset.hpp"

namespace Atoll::rank {

inline std::span<const Document> documents_of(const Dataset& data, const Query& query) {
  return std::span(data.documents).subspan(query.begin, query.size());
}

}  // namespace Atoll::rank
