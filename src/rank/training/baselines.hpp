// From a genome to a finished model, and the simplest model that it has to beat.
#pragma once

#include <span>

#include "rank/scoring/scorer.hpp"
#include "rank/scoring/scoring_data.hpp"

namespace Atoll::rank {

// A model that records its training data. One that was evolved to rank is put on the scale of the labels by
// least squares, which changes no ranking.
Model finished_model(const ScoringData& training, std::span<const float> genome, int threads);

// Scores are indexed by Document::row.
double min_score(std::span<const double> scores, const Dataset& data);

// The raw feature, or its negative, that ranks the scorer's data best.
Model best_single_feature(const Basis& basis, Scorer& scorer);

}  // namespace Atoll::rank
