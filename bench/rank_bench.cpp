// Rates of the ranking kernels and of the loader, on synthetic data in the shapes of two public sets.
#include <benchmark/benchmark.h>

#ifdef ATOLL_OPENBLAS
#include <cblas.h>
#endif

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <thread>
#include <tuple>

#include "rank/io/reader.hpp"
#include "rank/io/synthetic.hpp"
#include "rank/scoring/cpu_scorer.hpp"
#include "rank/scoring/gpu_scorer.hpp"
#include "rank/training/best_feature.hpp"
#include "rank/training/weights_problem.hpp"

namespace Atoll::rank {
namespace {

constexpr int kGpuCandidates = 1024;
constexpr int kCpuCandidates = 256;

int all_cores() { return static_cast<int>(std::thread::hardware_concurrency()); }

// A shape's data, prepared for a metric, with random genomes.
struct TaskSet {
  TaskSet(const Shape& shape, const Metric& metric, double risk)
      : data(with_risk(data_of(shape), risk)),
        basis(data, ModelKind::kLinear, metric.ranks(), all_cores()),
        scoring(data, basis, metric, EmptyQueries::kZero, label_range(data), all_cores()),
        genomes(std::size_t{kGpuCandidates} * basis.stride()) {
    const WeightsProblem problem(scoring, std::nullopt, {});
    for (int index = 0; index < kGpuCandidates; ++index)
      problem.draw(&genomes[index * problem.stride()], {1}, index);
  }

  static const Dataset& data_of(const Shape& shape) {
    static std::map<int, Dataset> cache;
    if (!cache.contains(shape.rows)) cache[shape.rows] = synthesise(shape, 1, all_cores());
    return cache[shape.rows];
  }

  // With a risk the queries also get weights, and baselines that some candidates beat and some do not.
  static Dataset with_risk(Dataset data, double risk) {
    if (risk == 0) return data;
    data.aim.risk = risk;
    data.has_weights = true;
    Random random({1}, 0, Purpose::kData);
    for (Query& query : data.queries) {
      query.weight = 0.5 + random.precise_unit();
      query.reference = random.precise_unit();
    }
    return data;
  }

  static const TaskSet& of(const Shape& shape, const std::string& metric, double risk = 0) {
    static std::map<std::tuple<int, std::string, double>, TaskSet> cache;
    return cache.try_emplace({shape.rows, metric, risk}, shape, parse_metric(metric).value_or(Metric{}), risk)
        .first->second;
  }

  void count(benchmark::State& state, int candidates) const {
    double rows = 0;
    for (const QueryBlock& block : scoring.query_blocks()) rows += block.size;
    const auto rate = [](double amount) {
      return benchmark::Counter(amount, benchmark::Counter::kIsIterationInvariantRate);
    };
    state.counters["rows"] = rows;
    state.counters["candidates"] = rate(candidates);
    state.counters["flop"] = rate(2 * rows * basis.stride() * candidates);
  }

  Dataset data;
  Basis basis;
  ScoringData scoring;
  std::vector<float> genomes;
};

// From genomes in device memory to their costs. The data is many times the L2 cache.
void gpu_scoring(benchmark::State& state, Shape shape, const char* metric, GpuKernel kernel, double risk) {
  if (gpu::survey().devices.empty()) return state.SkipWithError("no GPU");
  gpu::select(0);
  if (kernel == GpuKernel::kHopper && fastest_gpu_kernel() != kernel)
    return state.SkipWithError("not a Hopper GPU");
  const TaskSet& work = TaskSet::of(shape, metric, risk);
  const GpuScoringData scoring(work.scoring, kGpuCandidates, kernel);
  const gpu::DeviceBuffer genomes(work.genomes);
  const gpu::DeviceBuffer<Cost> costs(kGpuCandidates);
  const gpu::Stream stream;
  const auto score = [&] {
    scoring.score(genomes.data(), kGpuCandidates, costs.data(), stream);
    stream.wait();
  };
  score();
  for ([[maybe_unused]] const auto iteration : state) score();
  work.count(state, kGpuCandidates);
}

void cpu_scoring(benchmark::State& state, Shape shape, const char* metric) {
  const TaskSet& work = TaskSet::of(shape, metric);
  CpuScorer scorer(work.scoring, static_cast<int>(state.range()));
  std::vector<Cost> costs(kCpuCandidates);
  for ([[maybe_unused]] const auto iteration : state)
    scorer.score(work.genomes.data(), kCpuCandidates, costs.data());
  work.count(state, kCpuCandidates);
  state.SetLabel(cpu_kernels().front().name);
}

void best_feature(benchmark::State& state, Shape shape) {
  const TaskSet& work = TaskSet::of(shape, "ndcg@10");
  for ([[maybe_unused]] const auto iteration : state) {
    benchmark::DoNotOptimize(best_single_feature(work.scoring, static_cast<int>(state.range())));
  }
}

#ifdef ATOLL_OPENBLAS
// The product alone: the reference for the CPU kernel's speed. OpenBLAS takes a processor that it does not
// know for a Prescott, which makes it slow; the label shows that, and OPENBLAS_CORETYPE overrules it.
void sgemm(benchmark::State& state, Shape shape) {
  const TaskSet& work = TaskSet::of(shape, "ndcg@10");
  const int stride = work.basis.stride();
  std::vector<float> rows(std::size_t(shape.rows) * stride);
  for (int row = 0; row < shape.rows; ++row)
    work.basis.expand(work.data, work.data.documents[row], &rows[std::size_t(row) * stride]);
  std::vector<float> scores(std::size_t(shape.rows) * kCpuCandidates);
  openblas_set_num_threads(static_cast<int>(state.range()));
  for ([[maybe_unused]] const auto iteration : state) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, shape.rows, kCpuCandidates, stride, 1, rows.data(),
                stride, work.genomes.data(), stride, 0, scores.data(), kCpuCandidates);
  }
  work.count(state, kCpuCandidates);
  state.SetLabel(openblas_get_corename());
}
#endif

// From a file in the page cache to a data set.
void loading(benchmark::State& state, Shape shape) {
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("atoll-bench-" + std::to_string(getpid()));
  std::ofstream file(path);
  write_synthetic({shape.rows / 16, shape.queries / 16, shape.features}, 1, {}, all_cores(),
                  [&](std::string_view text) { file << text; });
  file.close();
  ReadOptions options;
  options.threads = static_cast<int>(state.range());
  for ([[maybe_unused]] const auto iteration : state) benchmark::DoNotOptimize(read_dataset(path, options));
  state.counters["bytes"] = {double(file_size(path)), benchmark::Counter::kIsIterationInvariantRate};
  std::filesystem::remove(path);
}

template <class... Arguments>
benchmark::internal::Benchmark* add(const std::string& name, Arguments... arguments) {
  return benchmark::RegisterBenchmark(name.c_str(), arguments...)
      ->UseRealTime()
      ->Unit(benchmark::kMillisecond);
}

void add_shape(const std::string& name, const Shape& shape) {
  // The first count keeps a GPU busy for long enough to reach its power limit.
  add("gpu/" + name + "/ndcg@10/hopper", gpu_scoring, shape, "ndcg@10", GpuKernel::kHopper, 0)
      ->Iterations(600);
  add("gpu/" + name + "/ndcg@10/hopper/risk", gpu_scoring, shape, "ndcg@10", GpuKernel::kHopper, 5)
      ->Iterations(600);
  add("gpu/" + name + "/ndcg@10/portable", gpu_scoring, shape, "ndcg@10", GpuKernel::kPortable, 0)
      ->Iterations(20);
  for (const char* const metric : {"ndcg@20", "map", "accuracy"}) {
    add("gpu/" + name + "/" + metric + "/hopper", gpu_scoring, shape, metric, GpuKernel::kHopper, 0)
        ->Iterations(20);
  }
  const auto on_one_core_and_all = [](auto* benchmark) {
    benchmark->ArgName("cores")->Arg(1)->Arg(all_cores());
  };
  on_one_core_and_all(add("cpu/" + name + "/ndcg@10", cpu_scoring, shape, "ndcg@10"));
#ifdef ATOLL_OPENBLAS
  on_one_core_and_all(add("sgemm/" + name, sgemm, shape));
#endif
  on_one_core_and_all(add("best_feature/" + name, best_feature, shape));
  on_one_core_and_all(add("load/" + name, loading, shape));
}

}  // namespace
}  // namespace Atoll::rank

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  Atoll::rank::add_shape("yahoo", Atoll::rank::kYahooShape);
  Atoll::rank::add_shape("web30k", Atoll::rank::kWeb30kShape);
  benchmark::RunSpecifiedBenchmarks();
}
