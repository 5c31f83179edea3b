// Every formula kernel against scores and metrics in double precision.
#include <fmt/core.h>

#include <cmath>

#include "kernels/rank/formula_interpreter.hpp"
#include "rank/formula/formula_scorer.hpp"
#include "tests/rank/formulas.hpp"

namespace Atoll::rank {
namespace {

using ScalarMath = LaneMath<float, std::uint32_t>;

// Runs the code of a GPU's threads, so that it is tested on any machine.
PointScorer thread_by_thread(const FormulaData& data) {
  return [&data](const double* points, int count, Cost* costs) {
    const std::vector<UniformPanel> uniforms = data.uniforms_of(points, count);
    std::vector<std::uint32_t> keys(data.total_scratch_keys());
    dispatch_accumulator<float, std::uint32_t, FloatKeys>(data.tables().metric.algorithm, [&](auto tag) {
      for (int index = 0; index < count; ++index) {
        std::uint64_t total = 0;
        for (const FormulaSegment& segment : data.segments()) {
          const std::uint32_t sum = score_segment<typename decltype(tag)::Type, kFormulaBlockChunks>(
              data.tables(), segment, reinterpret_cast<const float*>(uniforms.data()) + index,
              round_up(count, kPanelWidth), Scratch<std::uint32_t>{keys.data() + segment.scratch_offset, 1});
          total = sum == kInvalidSum ? total | kInvalidTotal : total + sum;
        }
        costs[index] = data.cost_of(total);
      }
    });
  };
}

// Of small integers, so that single precision is exact for sums and products.
Dataset small_integers(const std::vector<int>& sizes = {1, 2, 3, 4, 5, 8, 9, 17, 33, 150, 7, 21, 1000}) {
  return random_dataset(sizes, 3, integer_below(8), integer_below(4));
}

// Pairs of a and b: more than a panel, and a multiple of no vector's width.
std::vector<double> candidate_pairs() {
  std::vector<double> points;
  for (int index = 0; index < 45; ++index) points.insert(points.end(), {index % 9 - 4.0, index % 5 - 2.0});
  return points;
}

std::string random_formula(Random& random, int depth) {
  constexpr std::array kLeaves{"x", "y", "z", "a", "b", "a", "b", "1", "2"};
  constexpr std::array kForms{"({} + {})",   "({} - {})",  "({} < {})",     "({} <= {})",     "({} > {})",
                              "({} >= {})",  "({} == {})", "({} != {})",    "({} && {})",     "({} || {})",
                              "(-{} + {})",  "(!{} - {})", "({} - a*x)",    "(abs({}) - {})", "min({}, {})",
                              "max({}, {})", "(b * {})",   "({} ? {} : {})"};
  if (depth == 0 || random.chance(0.1)) return kLeaves[random.below(kLeaves.size())];
  std::array<std::string, 3> operands;
  for (std::string& operand : operands) operand = random_formula(random, depth - 1);
  return fmt::format(fmt::runtime(kForms[random.below(kForms.size())]), operands[0], operands[1],
                     operands[2]);
}

class FormulaScoring : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "gpu") {
      SKIP_WITHOUT_GPU();
      gpu::select(0);
    } else if (GetParam() != "threads" && cpu_kernel() == cpu_kernels().end()) {
      GTEST_SKIP() << "this processor lacks " << GetParam();
    }
  }

  static std::vector<CpuKernel>::const_iterator cpu_kernel() {
    return std::ranges::find(cpu_kernels(), GetParam(), &CpuKernel::name);
  }

  static std::vector<Cost> costs_by(const PointScorer& scorer, const std::vector<double>& points) {
    std::vector<Cost> costs(points.size() / 2, 12345);
    scorer(points.data(), static_cast<int>(costs.size()), costs.data());
    return costs;
  }

  static PointScorer scorer_for(const FormulaData& data) {
    if (GetParam() == "gpu") return gpu_formula_scorer(data);
    return GetParam() == "threads" ? thread_by_thread(data) : cpu_formula_scorer(data, 2, *cpu_kernel());
  }

  static void expect_as_in_double(const Dataset& data, const std::string& formula, const char* metric_name,
                                  double tolerance = 2e-6, EmptyQueries empty = EmptyQueries::kZero) {
    const Metric metric = parse_metric(metric_name).value_or(Metric{});
    const FormulaData prepared(data, parse_formula(formula_model(formula)), 2, metric, empty,
                               label_range(data), 2);
    const std::vector<double> points = candidate_pairs();
    const std::vector<Cost> costs = costs_by(scorer_for(prepared), points);
    for (std::size_t index = 0; index < costs.size(); ++index) {
      const std::vector<double> scores =
          predict(formula_model(formula, points[2 * index], points[2 * index + 1]), data, 1);
      ASSERT_NEAR(double(costs[index]) * prepared.unit(),
                  evaluate(data, scores, {&metric, 1}, {empty, Ties::kWorstFirst}, label_range(data)).front(),
                  tolerance)
          << formula << ", " << metric_name << ", candidate " << index;
    }
  }
};

TEST_P(FormulaScoring, EveryMetricIsThatOfTheScores) {
  const Dataset data = small_integers();
  for (const char* const metric : {"ndcg@1", "ndcg@10", "ndcg@20", "ndcg@21", "err@10", "err@50", "map",
                                   "mrr", "p@5", "p@30", "recall@5", "recall@100", "accuracy"}) {
    expect_as_in_double(data, "max(a * x, b * y) - z", metric);
  }
  for (const EmptyQueries empty : {EmptyQueries::kOne, EmptyQueries::kSkip})
    expect_as_in_double(small_integers(std::vector(600, 2)), "a * x + b * y", "ndcg@10", 2e-6, empty);
}

TEST_P(FormulaScoring, RandomFormulasAreCompiledCorrectly) {
  const Dataset data = small_integers({5, 20, 9});
  Random random({5}, 0, Purpose::kData);
  for (int trial = 0; trial < 60; ++trial)
    expect_as_in_double(data, random_formula(random, 1 + trial % 5), "ndcg@20");
}

constexpr const char* kElementary =
    "pow(x, b) + ln(y + a * a) * sqrt(z + abs(b)) - exp(a * x) / log10(z + b + 5)";

Dataset positive_reals() {
  return random_dataset(
      std::vector(40, 25), 3, [](Random& random) { return float(random.unit() + 0.5); }, integer_below(4));
}

TEST_P(FormulaScoring, ElementaryFunctionsRankAsInDoublePrecision) {
  expect_as_in_double(positive_reals(), kElementary, "ndcg@10", 1e-4);
}

TEST_P(FormulaScoring, AllKernelsGiveTheSameCosts) {
  const Dataset data = positive_reals();
  const FormulaData prepared(data, parse_formula(formula_model(kElementary)), 2, {Measure::kMap},
                             EmptyQueries::kZero, label_range(data), 1);
  std::vector<double> points(2 * 300);
  Random random({6}, 0, Purpose::kData);
  for (double& value : points) value = 4 * random.unit() - 2;
  EXPECT_EQ(costs_by(scorer_for(prepared), points),
            costs_by(cpu_formula_scorer(prepared, 1, cpu_kernels().back()), points));
}

TEST_P(FormulaScoring, ACandidateWithAScoreThatIsNotFiniteIsTheWorst) {
  const Dataset data = small_integers();
  for (const char* const formula : {"ln(x + a) + b", "y / (x - 1 + 2 * a) + b", "max(b, sqrt(x + a - 1))"}) {
    const FormulaData prepared(data, parse_formula(formula_model(formula)), 2, {Measure::kNdcg, 10},
                               EmptyQueries::kZero, label_range(data), 1);
    EXPECT_THAT(costs_by(scorer_for(prepared), {0, 1, 1, 1, -1, 1}),
                testing::ElementsAre(kInvalidCost, testing::Lt(0), kInvalidCost))
        << formula;
  }
}

INSTANTIATE_TEST_SUITE_P(, FormulaScoring, testing::Values("baseline", "avx2", "avx512", "threads", "gpu"),
                         [](const auto& instance) { return instance.param; });

TEST(ElementaryFunctions, AreAsAccurateAsStated) {
  for (int step = -8700; step <= 8800; ++step) {
    const float x = static_cast<float>(step) / 100;
    const float power = ScalarMath::exp(x);
    ASSERT_NEAR(power / std::exp(double{x}), 1, 3e-7) << x;
    const double logarithm = std::log(double{power});
    ASSERT_NEAR(ScalarMath::ln(power), logarithm, 3e-7 * std::abs(logarithm)) << power;
  }
  EXPECT_NEAR(ScalarMath::ln(1e-42F), std::log(double{1e-42F}), 1e-4);
}

TEST(ElementaryFunctions, HaveTheUsualSpecialValues) {
  EXPECT_EQ(ScalarMath::exp(100), kInfinity);
  EXPECT_EQ(ScalarMath::exp(-kInfinity), 0);
  EXPECT_EQ(ScalarMath::ln(0), -kInfinity);
  EXPECT_EQ(ScalarMath::pow(0, 0), 1);
  EXPECT_EQ(ScalarMath::pow(0, 0.5), 0);
  EXPECT_EQ(ScalarMath::pow(0, -1), kInfinity);
  EXPECT_FLOAT_EQ(ScalarMath::pow(-2, 3), -8);
  EXPECT_FLOAT_EQ(ScalarMath::pow(-2, -2), 0.25);
  for (const float value : {ScalarMath::ln(-1), ScalarMath::pow(-2, 0.5), ScalarMath::exp(kNotANumber)})
    EXPECT_TRUE(std::isnan(value));
}

}  // namespace
}  // namespace Atoll::rank
