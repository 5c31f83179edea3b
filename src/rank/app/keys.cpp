#include "rank/app/keys.hpp"

#include <set>

#include "rank/checks.hpp"
#include "rank/formula/parser.hpp"

namespace Atoll::rank {

Keys ranker_keys(Settings& settings) {
  const Choices<ModelKind> models{
      {"linear", ModelKind::kLinear}, {"additive", ModelKind::kAdditive}, {"formula", ModelKind::kFormula}};

  const Choices<RankStart> starts{{"ridge", RankStart::kRidge}, {"random", RankStart::kRandom}};
  const Choices<ChooseOn> parts{{"valid", ChooseOn::kValid}, {"train", ChooseOn::kTrain}};

  RankOptions& options = settings.options.rank;
  return {
      data_key("rank.train", settings.train, "The training data."),
      data_key("rank.valid", settings.valid,
               "Queries on which the model is chosen. Without them, some are held out of training."),
      {.name = "rank.test",
       .field = Field(settings.test),
       .role = Role::kChangeable,
       .help = "Queries that are only reported on."},
      {.name = "rank.model",
       .field = Field(options.model, models),
       .help = "A weight for each feature, a piecewise-linear curve of each, or `rank.formula`."},
      {.name = "rank.formula",
       .field = Field(options.formula),
       .max_bytes = kMaxFormulaBytes,
       .shows_value = false,  // it is long, and a complaint quotes the place
       .help = "The score, as a Lucene expression over features and `rank.parameters`."},
      {.name = "rank.pieces",
       .field = Field(options.pieces),
       .bounds = kPiecesBounds,
       .automatic = true,
       .help = "The most straight pieces in a curve. Auto: from 4 to 8, as many as leave 64 queries for each "
               "weight."},
      {.name = "rank.increasing",
       .field = Field(options.increasing),
       .help = "Features, by name or id, that may only raise the score as they rise."},
      {.name = "rank.decreasing",
       .field = Field(options.decreasing),
       .help = "Those that may only lower it."},
      {.name = "rank.max_features",
       .field = Field(options.max_features),
       .bounds = kFeaturesBounds,
       .help = "The most features that a linear or additive model may use."},
      data_key("rank.baseline", settings.baseline, "A `model.json` to start from and to be tested against."),
      {.name = "rank.folds",
       .field = Field(options.folds),
       .bounds = kFoldsBounds,

       .help = "Also cross-validate over this many folds of the training queries."},
      {.name = "rank.fitness",
       .field = Field(options.fitness),

       .help = "`ndcg@K`, `err@K`, `p@K`, `recall@K`, `map`, `map@K`, `mrr`, `mrr@K` or `accuracy`."},
      {.name = "rank.gain",
       .field = Field(options.gain, kGainNames),
       .automatic = true,
       .help = "A label's worth in NDCG: 2^label - 1, or the label itself. Auto: `exponential`, but `linear` "
               "for runs."},
      {.name = "rank.ties",
       .field = Field(options.ties, kTieNames),
       .role = Role::kChangeable,
       .help = "What reported metrics make of tied scores: the `mean` over their orders, which is the "
               "default; the `file`'s order, as in LightGBM; or the `worst` first."},
      {.name = "rank.empty_queries",
       .field = Field(options.empty_queries, kEmptyQueryNames),

       .help = "What NDCG and MAP make of a query with nothing relevant."},
      {.name = "rank.start",
       .field = Field(options.start, starts),
       .help = "Where the first generation lies: around a ridge regression, or for a formula its parameters' "
               "`start`; or anywhere."},
      {.name = "rank.choose",
       .field = Field(options.choose, parts),
       .automatic = true,
       .help = "The model: the averaged elite that does best on validation queries, or the fittest "
               "individual. Auto: `valid`, unless there is no `rank.valid` and the fitness is `accuracy` or "
               "under 5 queries would be held out."},
      {.name = "rank.holdout",
       .field = Field(options.holdout),
       .bounds = kHoldoutBounds,
       .help = "The share of the training queries that stands in for `rank.valid`."},
      {.name = "rank.patience",
       .field = Field(options.patience),
       .bounds = bounds::kGenerations,
       .automatic = true,
       .role = Role::kChangeable,
       .help = "Finish after this many generations without progress on the validation queries; 0 for never. "
               "Auto: 100, or for a formula 50 plus its parameters, unless `stop.generations` or "
               "`stop.seconds` is set."},
      {.name = "rank.ridge",
       .field = Field(options.ridge),
       .bounds = kRidgeBounds,
       .help = "The seed's penalty, in units of columns per query."},
      {.name = "rank.step",
       .field = Field(options.step),
       .bounds = kStepBounds,
       .help = "The longest mutation, against weights of length one."},
      {.name = "rank.step_lengths",
       .field = Field(options.step_lengths),
       .bounds = kStepLengthsBounds,
       .automatic = true,
       .help = "How many lengths of mutation there are, each half the last. Auto: 1 for 300 queries and one "
               "more for each fourfold; 4 for `accuracy` or `rank.choose=train`."},
      {.name = "rank.pull",
       .field = Field(options.pull),
       .bounds = bounds::kFraction,
       .automatic = true,
       .help = "The share of the way back to the seed that a child goes. Auto: 0.05, falling past 300 "
               "queries; 0 for `accuracy` or `rank.choose=train`."},
      {.name = "rank.shrink",
       .field = Field(options.shrink),
       .bounds = bounds::kFraction,
       .automatic = true,
       .help = "How far a child's weights move towards zero, against a typical weight. Auto: three times the "
               "automatic `rank.pull`."},
      {.name = "rank.label_column",
       .field = Field(settings.label_column),
       .help = "The name or 1-based number of the labels' column, where it is not a usual one."},
      {.name = "rank.query_column",
       .field = Field(settings.query_column),
       .help = "The name or 1-based number of the queries' column, where it is not a usual one."},
      {.name = "rank.ignore_columns",
       .field = Field(settings.ignore_columns),
       .help = "Names or numbers of columns that are not features, separated by commas."},
      {.name = "rank.weight_column",
       .field = Field(settings.weight_column),
       .help = "The column of each query's weight, such as its traffic."},
      {.name = "rank.position_column",
       .field = Field(settings.position_column),
       .help = "Makes the data a click log: the column of the position at which a row got its clicks, which "
               "are its label."},
      {.name = "rank.impressions_column",
       .field = Field(settings.impressions_column),
       .help = "The column of how often it was shown there. Without it, once."},
      {.name = "rank.position_bias",
       .field = Field(options.position_bias),
       .help = "How likely each position is to be looked at, as in `1,0.5,0.33`. Without it, that is "
               "estimated from the log."},
      {.name = "rank.risk",
       .field = Field(options.risk),
       .bounds = kRiskBounds,
       .help = "A query's loss against the baseline counts 1 + this times as much as a gain."},
      {.name = "rank.secondary",
       .field = Field(options.secondary),
       .help = "A feature, such as margin, whose discounted sum in the top K is a second objective; with a "
               "minus before it, "
               "less is better. The run finds the front between the two."},
      {.name = "rank.give_up",
       .field = Field(options.give_up),
       .bounds = bounds::kFraction,
       .role = Role::kChangeable,
       .help = "Picks the model from that front: the best in `rank.secondary` that loses at most this much "
               "fitness. Without "
               "it, the one for relevance alone."},
      {.name = "rank.secondary_rate",
       .field = Field(options.secondary_rate),
       .bounds = kRateBounds,
       .help = "In place of a front, one model, for which each unit of that sum is worth this much fitness."},
      // Last, since in a config file it is a section of its own.
      {.name = "rank.parameters",
       .field = Field(options.parameters),
       .shows_value = false,
       .help = "The numbers to tune in `rank.formula`. Each may also have a `start`, and `log = true`."},
  };
}

Keys fusion_keys(Settings& settings) {
  const Choices<FusionMethod> methods{{"min-max", FusionMethod::kMinMax},
                                      {"rrf", FusionMethod::kReciprocalRank}};

  FusionOptions& options = settings.options.fuse;
  const std::set<std::string> shared_names{"rank.baseline", "rank.folds", "rank.fitness",
                                           "rank.empty_queries", "rank.gain"};
  Keys shared = ranker_keys(settings);
  std::erase_if(shared, [&](const Key& key) { return !shared_names.contains(key.name); });
  return Keys{
             data_key("fuse.qrels", settings.qrels, "The judgments to learn from."),
             data_key("fuse.runs", settings.runs, "The TREC runs to combine."),
             {.name = "fuse.test_qrels",
              .field = Field(settings.test_qrels),
              .role = Role::kChangeable,
              .help = "Judgments of other queries, which are only reported on."},
             {.name = "fuse.test_runs",
              .field = Field(settings.test_runs),
              .role = Role::kChangeable,
              .help = "The same systems' runs for those queries."},
             {.name = "fuse.method",
              .field = Field(options.method, methods),
              .help = "What is weighted: each query's scores scaled from 0 to 1, or reciprocal ranks."},
             {.name = "fuse.rank_constant",
              .field = Field(options.rank_constant),
              .bounds = kRankConstantBounds,
              .automatic = true,
              .help = "The k of 1 / (k + rank), for `rrf`. Auto: 60."},
         } +
         shared;
}

}  // namespace Atoll::rank
