#include "app/keys.hpp"

namespace Atoll {

std::vector<Key> rank_keys() {
  using enum Type;
  using enum Role;
  // clang-format off
  return {
      {"rank.train", kPath, "", "The training data.", 0, 0, {}, kData},
      {"rank.valid", kPath, "", "Queries on which the model is chosen. Without them, some are held out of "
       "training.", 0, 0, {}, kData},
      {"rank.test", kPath, "", "Queries that are only reported on.", 0, 0, {}, kStop},
      {"rank.model", kText, "linear", "A weight for each feature, or a piecewise-linear curve.", 0, 0,
       {"linear", "additive"}},
      {"rank.fitness", kText, "ndcg@10", "`ndcg@K`, `err@K`, `p@K`, `map`, `mrr` or `accuracy`."},
      {"rank.empty_queries", kText, "zero", "What NDCG and MAP make of a query with nothing relevant.", 0, 0,
       {"zero", "one", "skip"}},
      {"rank.start", kText, "ridge", "Where the first generation lies: around a ridge regression, or "
       "anywhere.", 0, 0, {"ridge", "random"}},
      {"rank.choose", kText, "auto", "The model: the averaged elite that does best on validation queries, or "
       "the fittest individual. Auto: `valid`, unless there is no `rank.valid` and the fitness is `accuracy` "
       "or under 5 queries would be held out.", 0, 0, {"valid", "train"}},
      {"rank.holdout", kReal, "0.2", "The share of the training queries that stands in for `rank.valid`.",
       0.01, 0.9},
      {"rank.patience", kInteger, "auto", "Finish after this many generations without progress on the "
       "validation queries; 0 for never. Auto: 100, unless `stop.generations` or `stop.seconds` is set.", 0,
       4e9, {}, kStop},
      {"rank.ridge", kReal, "1", "The seed's penalty, in units of columns per query.", 0, 1e9},
      {"rank.step", kReal, "0.5", "The longest mutation, against weights of length one.", 0, 100},
      {"rank.step_lengths", kInteger, "auto", "How many lengths of mutation there are, each half the last. "
       "Auto: 1 for 300 queries and one more for each fourfold; 4 for `accuracy` or `rank.choose=train`.", 1,
       20},
      {"rank.pull", kReal, "auto", "The share of the way back to the seed that a child goes. Auto: 0.05, "
       "falling past 300 queries; 0 for `accuracy` or `rank.choose=train`.", 0, 1},
      {"rank.shrink", kReal, "auto", "How far a child's weights move towards zero, against a typical weight. "
       "Auto: three times the automatic `rank.pull`.", 0, 1},
      {"rank.label_column", kText, "", "The header of the labels' column, where it is not a usual one."},
      {"rank.query_column", kText, "", "The header of the queries' column, where it is not a usual one."},
      {"rank.ignore_columns", kText, "", "Headers of columns that are not features, separated by commas."},
  };
  // clang-format on
}

}  // namespace Atoll
