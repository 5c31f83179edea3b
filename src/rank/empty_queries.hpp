// This header is installed, and so C++17.
#pragma once

namespace Atoll::rank {

// How NDCG and MAP count a query whose labels are all 0. The other metrics count it as 0 unless it is
// skipped.
enum class EmptyQueries { kZero, kOne, kSkip };

}  // namespace Atoll::rank
