// Checks ranking data against the fitness, and decides which queries train the model and which choose it.
#pragma once

#include "api/rank.hpp"
#include "rank/metrics.hpp"

namespace Atoll {

// What one model is trained for.
struct RankTask {
  RankingData data;
  rank::Metric fitness;
  rank::EmptyQueries empty;
  rank::LabelRange labels;  // of the training part
  bool validates;           // whether the validation part chooses the model
  bool held_out;            // whether that part was taken from the training data
  Observer& observer;

  const rank::Dataset& selection_data() const { return validates ? *data.valid : data.train; }
};

// Resolves rank.choose. Where that needs validation queries and the data has none, they are taken from the
// training part.
RankTask split_ranking_data(RankingData data, Options& options, Observer& observer);

// The same with one of rank.folds folds of the training queries as the test part. It reports nothing.
RankTask split_fold(RankingData data, int fold, Options& options);

InputError nothing_to_learn(const rank::Dataset& train);

}  // namespace Atoll
