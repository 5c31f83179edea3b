// Checks ranking data against the fitness, and decides which queries train the model and which choose it.
#pragma once

#include "rank/metrics.hpp"
#include "rank/solve.hpp"

namespace Atoll::rank {

// What one model is trained for.
struct Split {
  RankingData data;
  Metric fitness;
  EmptyQueries empty;
  std::optional<Ties> ties;  // in what is reported
  LabelRange labels;         // of the training part
  bool validates;            // whether the validation part chooses the model
  bool held_out;             // whether that part was taken from the training data
  Observer& observer;
  std::vector<int> fine_features = {};  // as Prepared has them
  int patience_divisor = 1;             // for a search that need only come close

  template <class Visit>
  void for_each_searched_part(const Visit& visit) {
    visit(data.train);
    if (data.valid) visit(*data.valid);
  }

  Convention convention() const { return {empty, ties}; }
  const Dataset& selection_data() const { return validates ? *data.valid : data.train; }
};

// Resolves rank.choose. Where that needs validation queries and the data has none, they are taken from the
// training part.
Split split_ranking_data(RankingData data, Options& options, Observer& observer);

// The same with one of rank.folds folds of the training queries as the test part. It reports nothing.
Split split_fold(RankingData data, int fold, Options& options);

InputError nothing_to_learn(const Dataset& train);

}  // namespace Atoll::rank
