#include "rank/formula/formula_scorer.hpp"

#include <algorithm>
#include <array>

#include "cluster/threads.hpp"
#include "kernels/rank/gpu_kernels.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

static_assert(UniformPanel::kCandidates == kPanelWidth);

// Candidates are scored in batches, so that memory does not grow with their number. A GPU takes fewer if each
// needs room for a full sort.
constexpr int kCpuBatch = 256;
constexpr int kGpuBatch = 1024;
constexpr int kGpuBatchWithScratch = 128;

// Calls score_batch(uniforms, candidates), which returns each one's total.
template <class ScoreBatch>
void score_in_batches(const FormulaData& data, int batch_size, const double* points, int count, Cost* costs,
                      const ScoreBatch& score_batch) {
  for (int first = 0; first < count; first += batch_size) {
    const int candidates = std::min(batch_size, count - first);
    const std::vector<std::uint64_t> totals = score_batch(
        data.uniforms_of(points + std::size_t(first) * data.parameters(), candidates), candidates);
    for (int index = 0; index < candidates; ++index) costs[first + index] = data.cost_of(totals[index]);
  }
}

class FormulaOnCpu {
 public:
  FormulaOnCpu(const FormulaData& data, int threads, const CpuKernel& kernel)
      : data_(data), kernel_(kernel), workspaces_(threads) {}

  void operator()(const double* points, int count, Cost* costs) {
    score_in_batches(data_, kCpuBatch, points, count, costs, [this](const auto& uniforms, int candidates) {
      return totals_of(uniforms, candidates);
    });
  }

 private:
  // One thread's.
  struct alignas(64) Workspace {
    std::array<std::uint32_t, kCpuBatch> sums;
    std::array<std::uint64_t, kCpuBatch> totals;
    std::vector<UniformPanel> scratch;  // a key for each candidate of a panel has the same size and alignment
  };

  static void add_to(std::uint64_t& total, std::uint64_t part) {
    total = ((total | part) & kInvalidTotal) != 0 ? kInvalidTotal : total + part;
  }

  std::vector<std::uint64_t> totals_of(const std::vector<UniformPanel>& uniforms, int candidates) {
    for (Workspace& workspace : workspaces_) workspace.totals.fill(0);
    const FormulaTables tables = data_.tables();
    const auto threads = static_cast<int>(workspaces_.size());
    parallel_for(threads, std::ssize(data_.segments()), [&](std::int64_t segment, int thread) {
      Workspace& workspace = workspaces_[thread];
      workspace.scratch.resize(data_.max_scratch_keys());
      kernel_.run_formula({.tables = tables,
                           .segment = data_.segments()[segment],
                           .uniforms = uniforms.front().values,
                           .stride = round_up(candidates, kPanelWidth),
                           .candidates = candidates,
                           .sums = workspace.sums.data(),
                           .scratch = workspace.scratch.data()});
      for (int index = 0; index < candidates; ++index) {
        const std::uint32_t sum = workspace.sums[index];
        add_to(workspace.totals[index], sum == kInvalidSum ? kInvalidTotal : sum);
      }
    });
    std::vector<std::uint64_t> totals(candidates);
    for (const Workspace& workspace : workspaces_) {
      for (int index = 0; index < candidates; ++index) add_to(totals[index], workspace.totals[index]);
    }
    return totals;
  }

  const FormulaData& data_;
  CpuKernel kernel_;
  std::vector<Workspace> workspaces_;
};

class FormulaOnGpu {
 public:
  explicit FormulaOnGpu(const FormulaData& data)
      : data_(data),
        batch_size_(data.total_scratch_keys() > 0 ? kGpuBatchWithScratch : kGpuBatch),
        tables_(data.tables()) {
    const std::size_t blocks = data.blocks();
    const std::size_t keys = data.total_scratch_keys() * batch_size_;
    try {
      gpu::require_memory(
          blocks * (tables_.inputs_per_block * sizeof(InputBlock) + kFormulaBlockChunks * sizeof(RowChunk)) +
          keys * sizeof(std::uint32_t));
    } catch (const gpu::OutOfMemory& error) {  // a smaller population, the usual remedy, would not help
      throw RunError(std::string(error.what()) + "; use fewer rows, or device=cpu");
    }
    tables_.metric.discounts = upload(discounts_, tables_.metric.discounts, tables_.metric.depth);
    tables_.program = upload(program_, tables_.program, tables_.instructions);
    tables_.inputs = upload(inputs_, tables_.inputs, blocks * tables_.inputs_per_block);
    tables_.chunks = upload(chunks_, tables_.chunks, blocks * kFormulaBlockChunks);
    segments_ = gpu::DeviceBuffer(data.segments());
    uniforms_ = gpu::DeviceBuffer<UniformPanel>(std::size_t(data.uniforms()) * batch_size_ / kPanelWidth);
    totals_ = gpu::DeviceBuffer<std::uint64_t>(batch_size_);
    scratch_ = gpu::DeviceBuffer<std::uint32_t>(keys);
  }

  void operator()(const double* points, int count, Cost* costs) const {
    score_in_batches(data_, batch_size_, points, count, costs, [this](const auto& uniforms, int candidates) {
      return totals_of(uniforms, candidates);
    });
  }

 private:
  template <class T>
  static const T* upload(gpu::DeviceBuffer<T>& buffer, const T* items, std::size_t count) {
    buffer = gpu::DeviceBuffer<T>(items, count);
    return buffer.data();
  }

  std::vector<std::uint64_t> totals_of(const std::vector<UniformPanel>& uniforms, int candidates) const {
    stream_.copy(uniforms_.data(), uniforms.data(), uniforms.size());
    stream_.zero_bytes(totals_.data(), totals_.size() * sizeof(std::uint64_t));
    score_formula(tables_,
                  {.segments = segments_.data(),
                   .segment_count = static_cast<int>(segments_.size()),
                   .uniforms = reinterpret_cast<const float*>(uniforms_.data()),
                   .stride = std::uint32_t(round_up(candidates, kPanelWidth)),
                   .candidates = candidates,
                   .totals = totals_.data(),
                   .scratch = scratch_.data()},
                  stream_);
    return totals_.download(stream_);
  }

  const FormulaData& data_;
  int batch_size_;
  FormulaTables tables_;
  gpu::Stream stream_;
  gpu::DeviceBuffer<float> discounts_;
  gpu::DeviceBuffer<Instruction> program_;
  gpu::DeviceBuffer<InputBlock> inputs_;
  gpu::DeviceBuffer<RowChunk> chunks_;
  gpu::DeviceBuffer<FormulaSegment> segments_;
  gpu::DeviceBuffer<UniformPanel> uniforms_;
  gpu::DeviceBuffer<std::uint64_t> totals_;
  gpu::DeviceBuffer<std::uint32_t> scratch_;
};

}  // namespace

PointScorer cpu_formula_scorer(const FormulaData& data, int threads, const CpuKernel& kernel) {
  return FormulaOnCpu(data, threads, kernel);
}

PointScorer gpu_formula_scorer(const FormulaData& data) { return FormulaOnGpu(data); }

CmaProblem formula_problem(const FormulaData& data, const Placement& placement) {
  CmaProblem problem;
  problem.unit = data.unit();
  problem.invalid_cost = kInvalidCost;
  problem.make_scorer = [&] {
    return placement.on_gpu() ? gpu_formula_scorer(data) : cpu_formula_scorer(data, placement.threads);
  };
  return problem;
}

}  // namespace Atoll::rank
