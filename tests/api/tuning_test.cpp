// Formulas and fusion, through the installed interface.
#include "tests/api/examples.hpp"

namespace Atoll {
namespace {

Options tuning(const char* formula, std::vector<rank::Parameter> parameters) {
  Options options = brief(30);
  options.rank.model = rank::ModelKind::kFormula;
  options.rank.formula = formula;
  options.rank.parameters = std::move(parameters);
  return options;
}

TEST(ApiFormulas, TheTunedValuesAreThoseBehindTheLabels) {
  const JudgedArrays unseen(40, 2);
  const RankResult result = solve({.train = JudgedArrays(100).dataset(), .test = unseen.dataset()},
                                  tuning("f1 + a * f2 + b * f3", {{"a", -5, 5, 1}, {"b", -5, 5, 2}}));
  EXPECT_THAT(result.model.parameter_values(), testing::Pointwise(testing::DoubleNear(0.15), {-1.0, 0.0}));
  EXPECT_EQ(result.compared_with, "start");
  EXPECT_GT(result.comparisons.back().low, 0.2);
  EXPECT_EQ(result.comparisons.back().queries.size(), 40);
  ASSERT_EQ(result.effects.size(), 2);
  EXPECT_GT(result.effects[0].gain, 0.05);

  const std::vector<double> scores =
      predict(parse_model(format_model(result.model)), unseen.features, JudgedArrays::kColumns);
  EXPECT_DOUBLE_EQ(scores[0], unseen.features[0] + result.model.parameters[0].value * unseen.features[1] +
                                  result.model.parameters[1].value * unseen.features[2]);
}

TEST(ApiFormulas, AStartThatNothingBeatsIsKept) {
  const RankResult result =
      solve({JudgedArrays().dataset()}, tuning("f1 - a * f2", {{"a", 0.01, 50, 1, true}}));
  EXPECT_EQ(result.model.parameters.at(0).value, 1);
}

TEST(ApiFormulas, ValuesThatGiveNanAreAvoidedOrElseRefused) {
  const RankingData data{JudgedArrays().dataset()};
  EXPECT_GT(solve(data, tuning("ln(f1 - f2 + a)", {{"a", 0, 110, 0}})).parts.at(0).fitness, 0.999);
  EXPECT_REFUSED(solve(data, tuning("ln(f1 - f2 + a)", {{"a", 0, 10, 0}})),
                 "guard its divisions and logarithms");
}

TEST(ApiFormulas, BadParametersAreRefused) {
  const RankingData data{JudgedArrays().dataset()};
  EXPECT_REFUSED(solve(data, tuning("a * f1", {})), "there are 0 parameters to tune");
  EXPECT_REFUSED(solve(data, tuning("a * f1", {{"a"}})), "rank.parameters.a: it needs both bounds");
  EXPECT_REFUSED(solve(data, tuning("a * f1", {{"a", 2, 1}})), "min is 2, which is above max");
  EXPECT_REFUSED(solve(data, tuning("a * f1", {{"a", 0, 1, 3}})), "start is 3");
  EXPECT_REFUSED(solve(data, tuning("a * f1", {{"a", 0, 1, 1, true}})), "log = true needs it above 0");
  EXPECT_REFUSED(solve(data, tuning("a * f1", {{"a", 0, 1}, {"b", 0, 1}})), "does not use the parameter 'b'");
  EXPECT_REFUSED(solve(data, tuning("a + 1", {{"a", 0, 1}})), "it uses no feature");
}

// Each run scores a document by its label plus uniform noise of the given width.
JudgedRuns noisy_runs(const std::vector<double>& noise, unsigned seed) {
  std::mt19937 random(seed);
  JudgedRuns judged{{"qrels", {}}, {}};
  for (std::size_t run = 0; run < noise.size(); ++run)
    judged.runs.push_back({std::string(1, char('a' + run)), {}});
  for (int query = 0; query < 50; ++query) {
    rank::TrecQuery labels{std::to_string(query), {}};
    for (int document = 0; document < 40; ++document)
      labels.documents.push_back({std::to_string(document), double(random() % 4)});
    judged.qrels.queries.push_back(labels);
    for (std::size_t run = 0; run < noise.size(); ++run) {
      for (rank::TrecDocument& document : judged.runs[run].queries.emplace_back(labels).documents)
        document.value += noise[run] * double(random() % 1000) / 1000;
    }
  }
  return judged;
}

TEST(ApiFusion, RunsOfEqualWorthLoseNothingToOverfitting) {
  const std::vector<double> noise{8, 8, 8, 8};
  for (const unsigned seed : {1, 2, 3}) {
    const RankResult result = solve(FusionData{noisy_runs(noise, seed), noisy_runs(noise, 9)}, brief(30));
    const NamedBaseline& equal = result.baselines.at(0);
    ASSERT_EQ(equal.name, "equal_weights");
    EXPECT_GT(result.parts.back().fitness, equal.evaluated.parts.back().fitness - 0.01) << seed;
  }
}

TEST(ApiFusion, GoodRunsAmongPoorOnesGetTheWeight) {
  const std::vector<double> noise{100, 4, 100, 100, 4, 100};
  for (const FusionMethod method : {FusionMethod::kMinMax, FusionMethod::kReciprocalRank}) {
    Options options = brief(40);
    options.fuse.method = method;
    const RankResult result = solve(FusionData{noisy_runs(noise, 1), noisy_runs(noise, 2)}, options);
    EXPECT_GT(result.model.terms.at(1).weight + result.model.terms.at(4).weight, 0.7);
    for (const NamedBaseline& baseline : result.baselines)
      EXPECT_GT(result.parts.back().fitness, baseline.evaluated.parts.back().fitness) << baseline.name;
  }
}

TEST(ApiFusion, ScoresAreScaledForEachQueryAndRunsMatchedByName) {
  rank::Model model = solve(FusionData{noisy_runs({1, 1}, 1)}, brief(0)).model;
  model.terms = {{1, 0.75}, {2, 0.25}};
  const std::vector<rank::TrecTable> runs{{"b", {{"q", {{"y", -1}, {"z", -3}}}}},
                                          {"a", {{"q", {{"x", 900}, {"y", 500}, {"w", 100}}}}}};
  const auto is = [](const char* name, double score) {
    return testing::FieldsAre(name, testing::DoubleEq(score));
  };
  EXPECT_THAT(fuse(model, runs).queries.at(0).documents,
              testing::ElementsAre(is("x", 0.75), is("y", 0.625), is("z", 0), is("w", 0)));
  model.rank_constant = 1;
  EXPECT_THAT(fuse(model, runs).queries.at(0).documents,
              testing::ElementsAre(is("y", 0.375), is("x", 0.375), is("w", 0.1875), is("z", 0.25 / 3)));
  EXPECT_REFUSED(fuse(model, {runs[0]}), "2");
}

}  // namespace
}  // namespace Atoll
