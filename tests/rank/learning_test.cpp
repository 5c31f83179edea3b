// The reference metrics on cases small enough to do by hand, and the steps from data to a model.
#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "rank/documents.hpp"
#include "rank/feature_blocks.hpp"
#include "rank/io/synthetic.hpp"
#include "rank/training/best_feature.hpp"
#include "rank/training/model_selection.hpp"
#include "rank/training/ridge.hpp"
#include "rank/training/weights_problem.hpp"
#include "tests/common/testing.hpp"
#include "tests/rank/examples.hpp"

namespace Atoll::rank {
namespace {

constexpr Metric kNdcg10{Measure::kNdcg, 10};

std::optional<double> measure(std::string_view name, const std::vector<float>& ranked,
                              EmptyQueries empty = EmptyQueries::kZero) {
  return query_metric(parse_metric(name).value_or(Metric{}), ranked, ranked.size(), {empty, 4});
}

TEST(Metrics, MatchSumsDoneByHand) {
  const auto expect = [](const char* name, double value) {
    EXPECT_THAT(measure(name, {0, 2, 0, 1}), testing::Optional(testing::DoubleEq(value))) << name;
  };
  expect("ndcg@10", (3 / std::log2(3) + 1 / std::log2(5)) / (3 + 1 / std::log2(3)));
  expect("NDCG@2", 3 / std::log2(3) / (3 + 1 / std::log2(3)));
  expect("err@4", 3.0 / 16 / 2 + 13.0 / 16 / 16 / 4);
  expect("map", (1.0 / 2 + 2.0 / 4) / 2);
  expect("map@3", 1.0 / 2 / 2);
  expect("mrr", 1.0 / 2);
  expect("mrr@1", 0);
  expect("p@3", 1.0 / 3);
  expect("p@10", 2.0 / 10);
}

TEST(Metrics, CountAnEmptyQueryAsAsked) {
  EXPECT_EQ(measure("ndcg@10", {0, 0}), 0);
  EXPECT_EQ(measure("ndcg@10", {0, 0}, EmptyQueries::kOne), 1);
  EXPECT_EQ(measure("mrr", {0, 0}, EmptyQueries::kOne), 0);
  EXPECT_EQ(measure("map", {0, 0}, EmptyQueries::kSkip), std::nullopt);
}

TEST(Metrics, CountLabelsBelowOneInNdcgAndErrOnly) {
  using testing::DoubleEq;
  using testing::Optional;
  for (const EmptyQueries empty : {EmptyQueries::kZero, EmptyQueries::kOne, EmptyQueries::kSkip}) {
    EXPECT_THAT(measure("ndcg@10", {0, 0.5}, empty), Optional(DoubleEq(1 / std::log2(3))));
    EXPECT_THAT(measure("ndcg@10", {0, 1e-30F}, empty), Optional(DoubleEq(1 / std::log2(3))));
    EXPECT_THAT(measure("err@10", {0, 0.5}, empty),
                Optional(testing::DoubleNear((std::sqrt(2) - 1) / 16 / 2, 1e-15)));
    for (const char* const name : {"map", "mrr", "p@2"}) EXPECT_EQ(measure(name, {0, 0.5}, empty), 0) << name;
  }
}

TEST(Metrics, OrderTiesAsAsked) {
  Dataset data = random_dataset({4}, 1, integer_below(1), integer_below(1));
  data.documents[1].label = 1;
  const auto mrr = [&](Ties ties) {
    const Metric metric{Measure::kMrr};
    return evaluate(data, std::vector(4, 0.0), {&metric, 1}, {.ties = ties}, {}).front();
  };
  EXPECT_DOUBLE_EQ(mrr(Ties::kFileOrder), 1.0 / 2);
  EXPECT_DOUBLE_EQ(mrr(Ties::kMean), (1 + 1.0 / 2 + 1.0 / 3 + 1.0 / 4) / 4);
  EXPECT_DOUBLE_EQ(mrr(Ties::kWorstFirst), 1.0 / 4);
}

TEST(Metrics, OfTiesAreTheMeanOverEveryOrder) {
  constexpr int kRows = 6;
  std::mt19937 random(1);
  std::vector<Metric> metrics;
  for (const char* const name :
       {"ndcg@3", "ndcg@10", "err@2", "err@10", "map", "map@3", "mrr", "mrr@2", "p@2", "recall@4"})
    metrics.push_back(parse_metric(name).value_or(Metric()));
  for (int trial = 0; trial < 40; ++trial) {
    Dataset data = random_dataset({kRows}, 1, integer_below(1), integer_below(1));
    std::vector<double> scores(kRows);
    for (Document& document : data.documents) {
      document.label = static_cast<float>(random() % 4);
      scores[document.row] = static_cast<double>(random() % 3);
    }
    // Each order of the rows breaks the ties in its own way.
    std::vector<int> order(kRows);
    std::iota(order.begin(), order.end(), 0);
    std::vector<double> sums(metrics.size());
    int orders = 0;
    do {
      std::vector<double> untied = scores;
      for (int row = 0; row < kRows; ++row) untied[row] += order[row] / 100.0;
      std::ranges::transform(sums, evaluate(data, untied, metrics, {}, {}), sums.begin(), std::plus());
      ++orders;
    } while (std::ranges::next_permutation(order).found);
    for (std::size_t index = 0; index < metrics.size(); ++index)
      EXPECT_NEAR(evaluate(data, scores, {&metrics[index], 1}, {}, {}).front(), sums[index] / orders, 1e-12)
          << name_of(metrics[index]);
  }
}

TEST(Metrics, HaveStrictNames) {
  for (const char* const name : {"ndcg", "ndcg@0", "ndcg@1.5", "p@99999999999", "accuracy@10", "auc", ""}) {
    EXPECT_EQ(parse_metric(name), std::nullopt) << name;
  }
}

TEST(Metrics, RoundAndClampAPredictedLabel) {
  EXPECT_EQ(predicted_label(-3, {1, 4}), 1);
  EXPECT_EQ(predicted_label(2.49, {1, 4}), 2);
  EXPECT_EQ(predicted_label(2.5, {1, 4}), 3);
  EXPECT_EQ(predicted_label(1e30, {1, 4}), 4);
}

TEST(HoldOut, SplitsEntireQueriesBySeed) {
  const Dataset data = synthesise({200, 20, 3}, 1, 1);
  const auto [rest, held] = hold_out(data, 5, 1);
  EXPECT_EQ(held.queries.size(), 5);
  std::vector<int> rows;
  for (const Dataset* const part : {&rest, &held}) {
    for (const Query& query : part->queries) {
      EXPECT_EQ(query.size(), data.queries.at(std::stoi(query.name) - 1).size());
      for (const Document& document : documents_of(*part, query)) rows.push_back(document.row);
    }
  }
  std::vector<int> all(data.rows);
  std::iota(all.begin(), all.end(), 0);
  std::ranges::sort(rows);
  EXPECT_EQ(rows, all);
  EXPECT_NE(fingerprint(hold_out(data, 5, 2).second, 1), fingerprint(held, 1));
}

// Labels are 0 to 4 as the third of five features falls from 4 to 0.
Dataset led_by_one_feature() {
  Dataset data = random_dataset(std::vector(40, 12), 5, integer_below(5), integer_below(1));
  for (Document& document : data.documents) document.label = 4 - document.features[3];
  return data;
}

struct Task {
  explicit Task(Dataset dataset, const Metric& fitness = kNdcg10, ModelKind kind = ModelKind::kLinear)
      : data(std::move(dataset)),
        metric(fitness),
        basis(data, kind, metric.ranks(), 1),
        scoring(data, basis, metric, EmptyQueries::kZero, label_range(data), 1) {}

  double value_of(const Model& model, Ties ties = Ties::kFileOrder) const {
    return evaluate(data, predict(model, data, 1), {&metric, 1}, {.ties = ties}, label_range(data)).front();
  }

  ModelSelector selector(const std::optional<std::vector<float>>& seed = {}) const {
    return {scoring, data, metric, EmptyQueries::kZero, seed, 1};
  }

  // The given leading genes, padded with zeros.
  std::vector<float> genome(std::vector<float> genes) const {
    genes.resize(basis.stride());
    return genes;
  }

  Dataset data;
  Metric metric;
  Basis basis;
  ScoringData scoring;
};

// One query. Each row is a label, then the features.
Dataset query_of(const std::vector<std::vector<float>>& rows) {
  std::vector<float> values;
  for (const std::vector<float>& row : rows) values.insert(values.end(), row.begin() + 1, row.end());
  auto next = values.begin();
  Dataset data = random_dataset(
      {static_cast<int>(rows.size())}, static_cast<int>(rows.front().size()) - 1,
      [&](Random&) { return *next++; }, integer_below(1));
  for (Document& document : data.documents) document.label = rows[document.row].front();
  return data;
}

Model ranking_by(int feature, double sign) {
  Model model;
  model.terms = {{feature, sign}};
  return model;
}

TEST(Ridge, FindsTheFeatureThatMattersOnAnyThreads) {
  const Task task(led_by_one_feature());
  const std::vector<float> seed = ridge(task.scoring, 1, 1);
  EXPECT_LT(seed[2], -0.99);
  EXPECT_EQ(ridge(task.scoring, 1, 3), seed);
}

TEST(Ridge, PredictsLabelsWithABias) {
  const Task task(led_by_one_feature(), {Measure::kAccuracy});
  const Model model = task.basis.to_model(ridge(task.scoring, 0, 1));
  EXPECT_NEAR(model.bias, 4, 0.01);
  EXPECT_NEAR(model.terms[2].weight, -1, 0.01);
}

TEST(BestFeature, HasTheRightSign) {
  const Term term = best_single_feature(Task(led_by_one_feature()).scoring, 1);
  EXPECT_EQ(term.feature, 3);
  EXPECT_EQ(term.weight, -1);
}

TEST(BestFeature, IsTheBestOfAllWithTheWorstLabelFirstInATie) {
  for (const char* const name : {"ndcg@1", "ndcg@10", "ndcg@25", "err@10", "p@5", "map", "mrr"}) {
    const Metric metric = parse_metric(name).value_or(Metric{});
    for (const int features : {5, 30, 60}) {
      const Task dense(random_dataset({3, 40, 12, 90, 25, 7}, features, rarely_nonzero, integer_below(3)),
                       metric);
      const auto value_of = [&](int id, double sign) {
        return dense.value_of(ranking_by(id, sign), Ties::kWorstFirst);
      };
      double best = 0;
      for (int id = 1; id <= features; ++id) best = std::max({best, value_of(id, 1), value_of(id, -1)});
      for (const Dataset& data : {dense.data, as_sparse(dense.data)}) {
        const Term term = best_single_feature(Task(data, metric).scoring, 3);
        EXPECT_NEAR(value_of(term.feature, term.weight), best, 1e-6) << name << ", " << features;
      }
    }
  }
}

TEST(ModelSelection, KeepsAModelThatReachesTheBaselines) {
  const Task task(query_of({{0, 1, 3}, {1, 2, 2.5}, {0, 3, 0}}));
  const SelectedModel selected = task.selector().select(task.genome({1, 1}));
  EXPECT_EQ(selected.baseline, std::nullopt);
  EXPECT_EQ(selected.value, 1);
}

TEST(ModelSelection, TakesTheSmallestStepThatReachesTheBaseline) {
  // The first feature must outweigh the second: 0.6 + 0.4 w > 0.8 - 0.8 w, so w > 1/6.
  const Task task(query_of({{0, 0, 1}, {1, 1, 0}}));
  const SelectedModel selected = task.selector().select(task.genome({0.6F, 0.8F}));
  EXPECT_EQ(selected.baseline, BaselineKind::kBestFeature);
  EXPECT_EQ(selected.baseline_weight, 0.25);
  EXPECT_EQ(task.value_of(selected.model), 1);
}

// Half way to the feature, the weight is 0, which ranks nothing.
TEST(ModelSelection, RejectsABlendThatTiesEveryScore) {
  const Task task(query_of({{3, 4}, {1, 3}, {0, 2}, {0, 20}}));
  const SelectedModel selected = task.selector().select(task.genome({-1}));
  EXPECT_GT(selected.model.terms.at(0).weight, 0);
  EXPECT_EQ(selected.value, task.value_of(ranking_by(1, 1)));
}

TEST(ModelSelection, ReachesAFeatureThatSinglePrecisionCannotResolve) {
  for (const ModelKind kind : {ModelKind::kLinear, ModelKind::kAdditive}) {
    const Task task(query_of({{0, 1e-30F}, {1, 2e-30F}, {2, 3e-30F}, {3, 1}}), kNdcg10, kind);
    const SelectedModel selected = task.selector().select(task.genome({-1}));
    EXPECT_EQ(selected.baseline_weight, 1);
    EXPECT_EQ(task.value_of(selected.model), 1);
  }
}

TEST(ModelSelection, ReachesTheRidgeSeedAndTheMajorityLabel) {
  const Task ranking(query_of({{0, 1, 3}, {1, 2, 2.5}, {0, 3, 0}}));
  const SelectedModel seeded = ranking.selector(ranking.genome({1, 1})).select(ranking.genome({-1, 0}));
  EXPECT_EQ(seeded.baseline, BaselineKind::kRidgeSeed);
  EXPECT_EQ(ranking.value_of(seeded.model), 1);

  const Task labelling(query_of({{2, 1}, {0, 2}, {2, 3}, {2, 4}}), {Measure::kAccuracy});
  const SelectedModel constant = labelling.selector().select(labelling.genome({-100, 0}));
  EXPECT_EQ(constant.baseline, BaselineKind::kMajorityLabel);
  EXPECT_EQ(labelling.value_of(constant.model), 0.75);
}

// Feature 1 is the best alone and ties the top three, which the file lists in the ideal order.
TEST(ModelSelection, IgnoresALeadThatComesFromTheOrderOfTheFile) {
  const Task task(query_of({{3, 1, 2}, {1, 1, 0}, {0, 1, 1}, {0, 0, 9}, {0, 0, 9}, {0, 0, -9}, {0, 0, -9}}));
  const ModelSelector selector = task.selector();
  EXPECT_LT(selector.baselines().at(0).value, 0.75);
  const SelectedModel selected = selector.select(task.genome({1, 0.1F}));
  EXPECT_LT(selected.value, 1);
  EXPECT_EQ(selected.baseline, std::nullopt);
}

TEST(SparseData, GivesWhatDenseDataGives) {
  Dataset data = random_dataset({1, 30, 7, 90, 2, 41}, 40, rarely_nonzero, integer_below(4));
  for (const Query& query : data.queries) {
    for (const Document& document : documents_of(data, query)) {
      auto* const features = const_cast<float*>(document.features);
      features[1] = 0;
      features[2] = static_cast<float>(query.size() % 3);    // constant in each query
      features[3] += 1e6F;                                   // never 0, and far from it
      features[4] = features[4] == 0 ? features[5] - 1 : 0;  // mostly negative
    }
  }
  const Dataset sparse_data = as_sparse(data);
  EXPECT_EQ(fingerprint(sparse_data, 2), fingerprint(data, 1));

  for (const Metric& metric : {kNdcg10, Metric{Measure::kAccuracy}}) {
    for (const ModelKind kind : {ModelKind::kLinear, ModelKind::kAdditive}) {
      const Task dense(hold_out(data, 1, 1).first, metric, kind);
      const Task sparse(hold_out(sparse_data, 1, 1).first, metric, kind);
      ASSERT_EQ(sparse.basis.size(), dense.basis.size());
      const std::vector<float> seed = ridge(dense.scoring, 1, 1);
      EXPECT_THAT(ridge(sparse.scoring, 1, 1), testing::Pointwise(testing::FloatNear(1e-3F), seed));
      EXPECT_THAT(
          predict(sparse.basis.to_model(seed), sparse_data, 2),
          testing::Pointwise(testing::DoubleNear(1e-5), predict(dense.basis.to_model(seed), data, 1)));
    }
  }
}

// A narrow, full block and then a wide, nearly empty one, as threads of a reader might produce them.
Dataset from_two_blocks(int wide_rows, int width) {
  const std::vector<FeatureValue> narrow{{2, 5}, {1, -4}, {1, 3}, {2, 0}};
  const std::vector<FeatureValue> wide{{width - 1, 7}, {width, 9}, {3, 8}};
  std::vector<FeatureBlock> blocks;
  blocks.emplace_back(narrow, std::vector<std::size_t>{2, 4}, 3);
  blocks.emplace_back(wide, std::vector(wide_rows, wide.size()), width);
  Dataset data;
  data.width = width;
  data.rows = 2 + wide_rows;
  for (int row = 0; row < data.rows; ++row) data.documents.push_back({.row = row});
  store_features(std::move(blocks), data);
  return data;
}

TEST(FeatureBlocks, AreStoredSparselyOnlyWhenLargeAndHoldTheSameValues) {
  constexpr int kWidth = 100'000;
  for (const auto& [wide_rows, is_sparse] : {std::pair(2, false), std::pair(200, true)}) {
    const Dataset data = from_two_blocks(wide_rows, kWidth);
    ASSERT_EQ(data.is_sparse(), is_sparse);
    const auto first_values = [&](int id) {
      const std::vector<double> values = predict(ranking_by(id, 1), data, 1);
      return std::vector(values.begin(), values.begin() + 4);
    };
    EXPECT_THAT(first_values(0), testing::Each(0));
    EXPECT_THAT(first_values(1), testing::ElementsAre(-4, 3, 0, 0));
    EXPECT_THAT(first_values(2), testing::ElementsAre(5, 0, 0, 0));
    EXPECT_THAT(first_values(3), testing::ElementsAre(0, 0, 8, 0));
    EXPECT_THAT(first_values(kWidth - 1), testing::ElementsAre(0, 0, 7, 0));
  }
  EXPECT_THAT((*from_two_blocks(200, kWidth).sparse_features)[2].indices,
              testing::ElementsAre(3, kWidth - 1));
}

TEST(Basis, GivesAModelThatScoresRawFeaturesAlike) {
  const Draw skewed = [](Random& random) {
    return random.chance(0.5) ? 0 : 5e7F * random.unit() * random.unit();
  };
  const Dataset train = random_dataset({50, 50}, 6, skewed, integer_below(3));
  const Dataset unseen = random_dataset(
      {30}, 6, [](Random& random) { return 1e8F * (random.unit() - 0.3F); }, integer_below(3));
  for (const ModelKind kind : {ModelKind::kLinear, ModelKind::kAdditive}) {
    const Basis basis(train, kind, false, 2);
    EXPECT_EQ(basis.size(), kind == ModelKind::kLinear ? 6 + 1 : 6 * 4 + 1);
    std::vector<float> genome(basis.stride());
    for (int gene = 0; gene < basis.size(); ++gene) genome[gene] = std::sin(static_cast<float>(gene));
    const std::vector<double> scores = predict(basis.to_model(genome), unseen, 1);
    std::vector<float> row(basis.stride());
    for (const Document& document : unseen.documents) {
      basis.expand(unseen, document, row.data());
      EXPECT_NEAR(scores[document.row], std::inner_product(row.begin(), row.end(), genome.begin(), 0.0),
                  1e-5);
    }
  }
}

TEST(Breeding, MovesTowardsTheSeedAndSoftThresholds) {
  const Task task(synthesise({100, 5, 16}, 1, 1));
  std::vector<float> parent(16, 0.01F);
  parent[0] = 1;
  std::vector<float> expected(16);
  expected[1] = 1;
  const WeightsProblem problem(task.scoring, expected,
                               {.mutation_rate = 0, .regularisation = {1, 0.45, 0.6}});
  std::vector<float> child(16);
  Random random({1}, 0, Purpose::kBreeding);
  problem.breed(parent.data(), parent.data(), child.data(), 1, random);
  // Moving towards the seed leaves 0.55 and 0.4555, and the threshold is 0.6 / sqrt(16).
  expected[0] = 0.4F / std::hypot(0.4F, 0.3055F);
  expected[1] = 0.3055F / std::hypot(0.4F, 0.3055F);
  EXPECT_THAT(child, testing::Pointwise(testing::FloatNear(1e-6F), expected));

  EXPECT_TRUE(problem.accepts(child.data()));
  child[5] = std::nanf("");
  EXPECT_FALSE(problem.accepts(child.data()));
}

TEST(Breeding, IsRegularisedHalfAsMuchOnFourTimesTheQueries) {
  EXPECT_EQ(regularisation_for(4000).step_lengths, regularisation_for(1000).step_lengths + 1);
  EXPECT_NEAR(regularisation_for(4000).soft_threshold, regularisation_for(1000).soft_threshold / 2, 1e-4);
  EXPECT_EQ(regularisation_for(1).soft_threshold, regularisation_for(100).soft_threshold);
}

TEST(Breeding, TakesGenesOnlyFromTheParentsWithoutMutation) {
  const Task task(synthesise({100, 5, 37}, 1, 1), {Measure::kAccuracy});
  const int genes = task.basis.size();
  const std::vector<float> mother(task.basis.stride(), 1);
  const std::vector<float> father(task.basis.stride(), 3);
  const auto child_of = [&](Crossover crossover) {
    std::vector<float> child(task.basis.stride());
    Random random({1}, 0, Purpose::kBreeding);
    WeightsProblem(task.scoring, std::nullopt, {.crossover = crossover, .mutation_rate = 0})
        .breed(mother.data(), father.data(), child.data(), 1, random);
    child.resize(genes);
    return child;
  };
  const std::vector<float> mixed = child_of(Crossover::kUniform);
  EXPECT_EQ(std::ranges::count(mixed, 1.0F) + std::ranges::count(mixed, 3.0F), genes);
  EXPECT_THAT(std::ranges::count(mixed, 1.0F),
              testing::AllOf(testing::Gt(genes / 4), testing::Lt(3 * genes / 4)));
  const std::vector<float> blended = child_of(Crossover::kBlend);
  EXPECT_THAT(blended, testing::Each(testing::AllOf(testing::Gt(1), testing::Lt(3), blended.front())));
}

}  // namespace
}  // namespace Atoll::rank
