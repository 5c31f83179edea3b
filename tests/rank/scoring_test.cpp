// Every scoring kernel against the double-precision metrics.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/rank/accumulators.hpp"
#include "rank/io/reader.hpp"
#include "rank/io/synthetic.hpp"
#include "rank/scoring/cpu_scorer.hpp"
#include "rank/scoring/gpu_scorer.hpp"
#include "rank/scoring/tiling.hpp"
#include "rank/training/weights_problem.hpp"
#include "tests/common/testing.hpp"
#include "tests/rank/examples.hpp"

namespace Atoll::rank {
namespace {

// Walks the GPU's tiles as its threads do, so that their layout is tested on any machine.
class TilesOnCpu : public Scorer {
 public:
  explicit TilesOnCpu(const ScoringData& scoring)
      : scoring_(scoring), stride_(scoring.basis().stride()), tiling_(scoring, 5), chunks_(tiling_.chunks()) {
    rows_.resize(std::size_t(tiling_.tiles()) * kTileRows * stride_);
    for (int tile = 0; tile < tiling_.tiles(); ++tile)
      tiling_.write_tile(tile, &rows_[tile * stride_ * kTileRows]);
  }

  void score(const float* genomes, int count, Cost* costs) override {
    dispatch_accumulator<float, std::uint32_t>(scoring_.spec().algorithm, [&](auto tag) {
      for (int index = 0; index < count; ++index) {
        costs[index] = scoring_.constant_cost();
        for (int slot = 0; slot < kQuerySlots; ++slot) {
          costs[index] -= sum_of_slot<typename decltype(tag)::Type>(genomes + index * stride_, slot);
        }
      }
    });
  }

 private:
  template <class Accumulator>
  Cost sum_of_slot(const float* genome, int slot) const {
    const auto dot = [&](const float* row) { return std::inner_product(row, row + stride_, genome, 0.0); };
    const double length = scoring_.ranks() ? std::max(std::sqrt(dot(genome)), 1e-30) : 1;
    std::vector<std::uint32_t> keys(tiling_.scratch_keys());
    Cost sum = 0;
    for (const Segment& segment : tiling_.segments()) {
      Accumulator accumulator({keys.data() + segment.scratch_offset, 1});
      for (int step = segment.first_tile * kTileSteps;
           step < (segment.first_tile + segment.tiles) * kTileSteps; ++step) {
        float scores[kChunkRows];
        for (int i = 0; i < kChunkRows; ++i) {
          scores[i] =
              static_cast<float>(dot(&rows_[(step * kStepRows + row_in_step(slot, i)) * stride_]) / length);
        }
        const RowChunk& chunk = chunks_[step * kQuerySlots + slot];
        accumulator.push(scores, chunk, scoring_.spec());
        if (chunk.ends_query != 0)
          sum += round_to_integer<std::uint32_t>(accumulator.finish(chunk, scoring_.spec()));
      }
    }
    return sum;
  }

  const ScoringData& scoring_;
  std::size_t stride_;
  Tiling tiling_;
  std::vector<RowChunk> chunks_;
  std::vector<float> rows_;
};

constexpr const char* kRankingMetrics[] = {"ndcg@1",       "ndcg@10", "ndcg@11",  "ndcg@20",   "ndcg@21",
                                           "ndcg@1000000", "err@10",  "err@50",   "map",       "mrr",
                                           "p@5",          "p@30",    "recall@5", "recall@100"};

// One data set and metric, and genomes to score on it.
struct Trial {
  Trial(const Dataset& dataset, std::string_view name, EmptyQueries empty_queries = EmptyQueries::kZero,
        ModelKind kind = ModelKind::kLinear)
      : data(dataset),
        metric(parse_metric(name).value_or(Metric{})),
        empty(empty_queries),
        basis(data, kind, metric.ranks(), 1),
        scoring(data, basis, metric, empty, label_range(data), 1) {}

  int count() const { return static_cast<int>(genomes.size()) / basis.stride(); }

  float* add_genome() {
    genomes.resize(genomes.size() + basis.stride());
    return &genomes[genomes.size() - basis.stride()];
  }

  void add_random_genomes(int wanted) {
    const WeightsProblem problem(scoring, std::nullopt, {});
    for (int index = 0; index < wanted; ++index) problem.draw(add_genome(), {3}, index);
  }

  std::vector<double> scores(int index) const {
    return predict(basis.to_model(std::span(genomes).subspan(std::size_t(index) * basis.stride())), data, 1);
  }

  double reference(const std::vector<double>& by_row) const {
    return evaluate(data, by_row, {&metric, 1}, {empty, Ties::kWorstFirst}, label_range(data)).front();
  }

  // The metric if every near tie went the worst way, or the best: scores move by `nudge` a label, as a share
  // of the range that the kernels see.
  double nudged_reference(std::vector<double> by_row, double nudge) const {
    for (const QueryBlock& block : scoring.query_blocks()) {
      for (const Document& document : std::span(data.documents).subspan(block.begin, block.size)) {
        by_row[document.row] += nudge * document.label / block.row_scale;
      }
    }
    return reference(by_row);
  }

  const Dataset& data;
  Metric metric;
  EmptyQueries empty;
  Basis basis;
  ScoringData scoring;
  std::vector<float> genomes;
};

class Scoring : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (on_gpu()) {
      SKIP_WITHOUT_GPU();
      gpu::select(0);
      if (GetParam() == "hopper" && fastest_gpu_kernel() != GpuKernel::kHopper)
        GTEST_SKIP() << "not a Hopper GPU";
    } else if (GetParam() != "tiles" && cpu_kernel() == cpu_kernels().end()) {
      GTEST_SKIP() << "this processor lacks " << GetParam();
    }
  }

  static bool on_gpu() { return GetParam() == "hopper" || GetParam() == "portable"; }
  static std::vector<CpuKernel>::const_iterator cpu_kernel() {
    return std::ranges::find(cpu_kernels(), GetParam(), &CpuKernel::name);
  }

  // How far apart two scores must be to be told apart, as a share of their query's range.
  static double resolution() { return on_gpu() ? 5e-4 : 2e-6; }

  static std::vector<double> fitness(const Trial& trial, int threads = 2) {
    std::unique_ptr<Scorer> scorer;
    if (on_gpu()) {
      const GpuKernel kernel = GetParam() == "hopper" ? GpuKernel::kHopper : GpuKernel::kPortable;
      scorer = std::make_unique<GpuScorer>(trial.scoring, 0, 200 * threads, kernel);
    } else if (GetParam() == "tiles") {
      scorer = std::make_unique<TilesOnCpu>(trial.scoring);
    } else {
      scorer = std::make_unique<CpuScorer>(trial.scoring, threads, *cpu_kernel());
    }
    std::vector<Cost> costs(trial.count(), 12345);
    scorer->score(trial.genomes.data(), trial.count(), costs.data());
    std::vector<double> values(costs.size());
    std::ranges::transform(costs, values.begin(),
                           [&](Cost cost) { return double(cost) * trial.scoring.unit(); });
    return values;
  }

  // With three binary features and these weights, scores are equal or far apart: no rounding can reorder
  // them.
  static void expect_exact(Trial& trial, double tolerance) {
    for (const auto& weights :
         {std::array{4.0F, 2.0F, 1.0F}, {-1.0F, 4.0F, -2.0F}, {0.0F, 1.0F, 0.0F}, {0.0F, 0.0F, 0.0F}}) {
      std::ranges::copy(weights, trial.add_genome());
    }
    const std::vector<double> values = fitness(trial);
    for (int index = 0; index < trial.count(); ++index) {
      EXPECT_NEAR(values[index], trial.reference(trial.scores(index)), tolerance)
          << name_of(trial.metric) << ", genome " << index;
    }
  }

  static void expect_within_resolution(Trial& trial, int genomes, double tolerance) {
    trial.add_random_genomes(genomes);
    const std::vector<double> values = fitness(trial);
    for (int index = 0; index < genomes; ++index) {
      SCOPED_TRACE(name_of(trial.metric) + ", genome " + std::to_string(index));
      const std::vector<double> scores = trial.scores(index);
      ASSERT_GE(values[index], trial.nudged_reference(scores, -resolution()) - 2e-6);
      ASSERT_LE(values[index], trial.nudged_reference(scores, resolution()) + 2e-6);
      ASSERT_NEAR(values[index], trial.reference(scores), tolerance);
    }
  }
};

std::vector<int> awkward_sizes() {
  std::vector<int> sizes(41);
  std::iota(sizes.begin(), sizes.end(), 1);
  sizes.insert(sizes.end(), {63, 64, 65, 1, 2, 255, 256, 257, 1025});
  return sizes;
}

TEST_P(Scoring, PutsTheWorseLabelFirstInEveryTie) {
  const Dataset data = random_dataset(awkward_sizes(), 3, integer_below(2), integer_below(5));
  for (const char* const metric : kRankingMetrics) {
    Trial trial(data, metric);
    expect_exact(trial, 2e-6);
  }
}

TEST_P(Scoring, FollowsTheConventionForEmptyQueries) {
  const Dataset data = random_dataset(awkward_sizes(), 3, integer_below(2),
                                      [](Random& random) { return random.chance(0.05); });
  for (const EmptyQueries empty : {EmptyQueries::kZero, EmptyQueries::kOne, EmptyQueries::kSkip}) {
    for (const char* const metric : {"ndcg@10", "map", "mrr"}) {
      Trial trial(data, metric, empty);
      expect_exact(trial, 2e-6);
    }
  }
}

TEST_P(Scoring, RoundsTheGainsOfFractionalAndLargeLabels) {
  for (const float top : {1e-20F, 0.9F, 4.0F, 30.0F}) {
    const Dataset data = random_dataset(awkward_sizes(), 3, integer_below(2),
                                        [&](Random& random) { return top * random.unit(); });
    for (const char* const metric : {"ndcg@10", "err@10", "map"}) {
      Trial trial(data, metric);
      expect_exact(trial, 1e-3);
    }
  }
}

TEST_P(Scoring, RanksAHundredThousandDocumentsInOneQuery) {
  const Dataset data = random_dataset({3, 100'000, 1}, 3, integer_below(2), integer_below(3));
  for (const char* const metric : {"ndcg@10", "map"}) {
    Trial trial(data, metric);
    expect_exact(trial, 1e-4);
  }
}

TEST_P(Scoring, AgreesAtAnyNumberOfColumns) {
  const Draw huge = [](Random& random) { return 5e7F * random.unit() * random.unit(); };
  for (const int features : {1, 15, 16, 17, 64, 65, 136, 700, 5000}) {
    const Dataset data = random_dataset({30, 7, 90, 2, 41, 13, 300}, features, huge, integer_below(5));
    Trial trial(data, "ndcg@10");
    expect_within_resolution(trial, 5, 0.05);
  }
}

TEST_P(Scoring, AgreesOverManyTilesAndGenomes) {
  const Dataset data = synthesise(on_gpu() ? Shape{150'000, 5000, 20} : Shape{3000, 100, 20}, 1, 2);
  for (const char* const metric : {"ndcg@10", "ndcg@20", "map"}) {
    Trial trial(data, metric, EmptyQueries::kZero,
                metric[0] == 'm' ? ModelKind::kAdditive : ModelKind::kLinear);
    expect_within_resolution(trial, on_gpu() ? 4 : 35, 1e-3);
  }
}

// On Hopper these widths send some weights, and then most, through the pipeline again for each tile.
TEST_P(Scoring, AgreesOverManyTilesOfWideRows) {
  const int rows = on_gpu() ? 40'000 : 800;
  for (const int features : {650, 1000}) {
    const Dataset data = synthesise({rows, rows / 25, features}, 1, 2);
    Trial trial(data, "ndcg@10");
    expect_within_resolution(trial, 2, 1e-3);
  }
}

TEST_P(Scoring, AgreesOnSparseData) {
  const Dataset ties = as_sparse(random_dataset(awkward_sizes(), 3, integer_below(2), integer_below(5)));
  const Dataset wide = as_sparse(random_dataset(awkward_sizes(), 100, rarely_nonzero, integer_below(5)));
  for (const char* const metric : {"ndcg@10", "err@20", "map"}) {
    Trial exact(ties, metric);
    expect_exact(exact, 2e-6);
    for (const ModelKind kind : {ModelKind::kLinear, ModelKind::kAdditive}) {
      Trial trial(wide, metric, EmptyQueries::kZero, kind);
      expect_within_resolution(trial, 3, 0.05);
    }
  }
}

TEST_P(Scoring, AgreesOnPublicData) {
  SKIP_WITHOUT_DATA();
  for (const char* const file :
       {"mq2008/S1.txt", "yahoo-sample/rank.train", "mslr-sample/mslr_fold1_valid_sample.txt"}) {
    const Dataset data = read_dataset(public_data() / "rank" / file);
    for (const char* const metric : kRankingMetrics) {
      Trial trial(data, metric);
      // A near tie can flip the top of a query, but seldom does.
      expect_within_resolution(trial, on_gpu() ? 16 : 2,
                               (on_gpu() ? 2.0 : 0.1) / double(data.queries.size()));
    }
  }
}

TEST_P(Scoring, CountsExactLabels) {
  const std::vector sizes{1, 700, 64, 3, 1501};
  for (const Dataset& data : {random_dataset(sizes, 40, &Random::unit, integer_below(5)),
                              as_sparse(random_dataset(sizes, 40, rarely_nonzero, integer_below(5)))}) {
    Trial trial(data, "accuracy");
    trial.add_random_genomes(10);
    for (int index = 0; index < trial.count(); ++index) {
      trial.genomes[index * trial.basis.stride() + trial.basis.bias_column()] = static_cast<float>(index - 3);
    }
    const std::vector<double> values = fitness(trial);
    for (int index = 0; index < trial.count(); ++index) {
      EXPECT_NEAR(values[index], trial.reference(trial.scores(index)), (on_gpu() ? 4.5 : 1.5) / data.size());
    }
  }
}

TEST_P(Scoring, GivesAGenomeOneCostAtAnyPositionInTheBatch) {
  const Dataset data = synthesise({600, 30, 10}, 1, 1);
  for (const char* const metric : {"ndcg@10", "map", "accuracy"}) {
    Trial trial(data, metric);
    trial.add_random_genomes(601);
    const std::vector<double> all = fitness(trial, 3);
    trial.genomes.erase(trial.genomes.begin(), trial.genomes.begin() + 77 * trial.basis.stride());
    EXPECT_EQ(fitness(trial, 1), std::vector(all.begin() + 77, all.end())) << metric;
  }
}

TEST_P(Scoring, CountsQueriesThatNoOrderChangesAsAConstant) {
  Dataset data = random_dataset({5, 1, 9}, 3, integer_below(2), integer_below(1));
  for (int row = 0; row < 6; ++row) data.documents[row].label = 2;
  Trial trial(data, "err@10");
  ASSERT_TRUE(trial.scoring.query_blocks().empty());
  expect_exact(trial, 2e-6);
}

std::string backend_name(const testing::TestParamInfo<std::string>& backend) { return backend.param; }
INSTANTIATE_TEST_SUITE_P(Cpu, Scoring, testing::Values("avx512", "avx2", "baseline", "tiles"), backend_name);
INSTANTIATE_TEST_SUITE_P(Gpu, Scoring, testing::Values("hopper", "portable"), backend_name);

TEST(GpuWeights, DrawsTheFirstGenerationAsTheHostDoes) {
  SKIP_WITHOUT_GPU();
  gpu::select(0);
  const Dataset data = synthesise({100, 5, 37}, 1, 1);
  const Trial trial(data, "ndcg@10");
  const std::size_t stride = trial.basis.stride();
  const WeightsProblem problem(trial.scoring, std::vector(stride, 0.25F), {});
  constexpr int kCount = 70;
  std::vector<float> expected(kCount * stride);
  for (int index = 0; index < kCount; ++index) problem.draw(&expected[index * stride], {9, 2}, index);

  const gpu::Stream stream;
  const gpu::DeviceBuffer<float> drawn(expected.size());
  const auto scorer = problem.device_scorer(kCount);
  scorer->draw_any({9, 2}, 0, kCount, drawn.data(), stream);
  EXPECT_EQ(drawn.download(stream), expected);
}

}  // namespace
}  // namespace Atoll::rank
