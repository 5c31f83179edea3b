// Models that combine runs: a weighted sum of their normalised scores, or of their reciprocal ranks.
#pragma once

#include <optional>
#include <span>

#include "rank/metrics.hpp"
#include "rank/model.hpp"

namespace Atoll::rank {

// Scales the weights, of which one must be positive, to a sum of 1.
Model fusion_model(const Dataset& pool, std::span<const double> weights, std::optional<int> rank_constant);

// Ranks as the run does, and leaves out the documents that it lacks. Runs count from 1.
Model single_run_model(const Dataset& pool, int run);

// NaN for a document that none of the model's runs has.
double fused_score(const Model& model, const Document& document);

// A formula that scores a pool as such a model does, with a parameter for each weight.
Model fusion_as_formula(int runs, std::optional<int> rank_constant);

// The weights to keep, given those that fit the pool best. Few queries overfit even a few weights, so `prior`
// stays unless `fitted` gains more than chance would. A gain beyond doubt is kept whole. Otherwise the result
// is as near to `prior`, on the way from one to the other, as it can be without a significant loss.
Model shrink_towards(const Model& prior, const Model& fitted, const Dataset& pool, const Metric& metric,
                     EmptyQueries empty, int threads);

}  // namespace Atoll::rank
