// A better seed where queries are plentiful: Newton's method on the loss of LambdaRank (Burges, Ragno and Le,
// 2006), a logistic loss on pairs of documents that is weighted by what swapping them would change in NDCG.
#pragma once

#include <functional>
#include <vector>

#include "rank/scoring/scoring_data.hpp"
#include "rank/training/constraints.hpp"

namespace Atoll::rank {

// The Hessian is dense, so a step's time grows with the square of the columns.
inline constexpr int kMaxLambdaRankColumns = 1024;

// For a ranking metric. Refits the genes of `start` that are not 0, and returns a genome of length 1, the
// same for any number of threads. `interrupted` is polled before each step, and ends the fit.
std::vector<float> lambda_rank(const ScoringData& scoring, const std::vector<float>& start, int threads,
                               const std::function<bool()>& interrupted, const Constraints& constraints);

}  // namespace Atoll::rank
