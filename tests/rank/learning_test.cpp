// The reference metrics on cases small enough to do by hand, and the steps from data to a model.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "rank/documents.hpp"
#include "rank/io/synthetic.hpp"
#include "rank/training/baselines.hpp"
#include "rank/training/ridge.hpp"
#include "rank/training/weights_problem.hpp"
#include "tests/common/testing.hpp"
#include "tests/rank/examples.hpp"

namespace Atoll::rank {
namespace {

constexpr Metric kNdcg10{Measure::kNdcg, 10};

std::optional<double> measure(std::string_view name, const std::vector<float>& ranked,
                              EmptyQueries empty = EmptyQueries::kZero) {
  return query_metric(parse_metric(name).value_or(Metric{}), ranked, empty, 4);
}

TEST(Metrics, MatchSumsDoneByHand) {
  const auto expect = [](const char* name, double value) {
    EXPECT_THAT(measure(name, {0, 2, 0, 1}), testing::Optional(testing::DoubleEq(value))) << name;
  };
  expect("ndcg@10", (3 / std::log2(3) + 1 / std::log2(5)) / (3 + 1 / std::log2(3)));
  expect("NDCG@2", 3 / std::log2(3) / (3 + 1 / std::log2(3)));
  expect("err@4", 3.0 / 16 / 2 + 13.0 / 16 / 16 / 4);
  expect("map", (1.0 / 2 + 2.0 / 4) / 2);
  expect("mrr", 1.0 / 2);
  expect("p@3", 1.0 / 3);
  expect("p@10", 2.0 / 10);
}

TEST(Metrics, CountAnEmptyQueryAsAsked) {
  EXPECT_EQ(measure("ndcg@10", {0, 0}), 0);
  EXPECT_EQ(measure("ndcg@10", {0, 0}, EmptyQueries::kOne), 1);
  EXPECT_EQ(measure("mrr", {0, 0}, EmptyQueries::kOne), 0);
  EXPECT_EQ(measure("map", {0, 0}, EmptyQueries::kSkip), std::nullopt);
}

TEST(Metrics, HaveStrictNames) {
  for (const char* const name : {"ndcg", "ndcg@0", "ndcg@1.5", "p@99999999999", "map@10", "auc", ""}) {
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
  explicit Task(Dataset dataset, const Metric& metric = kNdcg10)
      : data(std::move(dataset)),
        basis(data, ModelKind::kLinear, metric.ranks(), 1),
        scoring(data, basis, metric, EmptyQueries::kZero, label_range(data), 1) {}

  Dataset data;
  Basis basis;
  ScoringData scoring;
};

TEST(Ridge, FindsTheFeatureThatMattersOnAnyThreads) {
  const Task task(led_by_one_feature());
  const std::vector<float> seed = ridge(task.scoring, 1, 1);
  EXPECT_LT(seed[2], -0.99);
  EXPECT_EQ(ridge(task.scoring, 1, 3), seed);
}

TEST(Ridge, PredictsLabelsWithABias) {
  const Task task(led_by_one_feature(), {Measure::kAccuracy});
  const Model model = finished_model(task.scoring, ridge(task.scoring, 0, 1), 1);
  EXPECT_NEAR(model.bias, 4, 0.01);
  EXPECT_NEAR(model.terms[2].weight, -1, 0.01);
}

TEST(Baselines, FindTheBestFeatureAndItsSign) {
  const Task task(led_by_one_feature());
  CpuScorer scorer(task.scoring, 1);
  const Term term = best_single_feature(task.basis, scorer).terms.at(0);
  EXPECT_EQ(term.feature, 3);
  EXPECT_EQ(term.weight, -1);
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
      basis.expand(document.features, row.data());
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
