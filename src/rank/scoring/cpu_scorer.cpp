#include "rank/scoring/cpu_scorer.hpp"

#include <Eigen/Core>

#include <algorithm>

#include "kernels/rank/accumulators.hpp"

namespace Atoll::rank {
namespace {

// Enough that threads finish together although queries differ in length.
constexpr int kPartitionsPerThread = 8;

// A block of rows and a panel fit well inside a core's L2 cache. The lower bound amortises reading the panels
// when rows are wide.
constexpr int kBlockBytes = 192 << 10;
constexpr int kMinBlockChunks = 8;
constexpr int kMaxBlockChunks = 64;

int chunks_per_block(int stride) {
  const int fitting = kBlockBytes / static_cast<int>(kChunkRows * sizeof(float) * stride);
  return std::clamp(fitting - fitting % 2, kMinBlockChunks, kMaxBlockChunks);
}

}  // namespace

CpuScorer::CpuScorer(const ScoringData& scoring, int threads, const CpuKernel& kernel)
    : scoring_(scoring),
      threads_(threads),
      kernel_(kernel),
      stride_(scoring.basis().stride()),
      block_chunks_(chunks_per_block(stride_)),
      workspaces_(threads) {
  const std::vector<QueryBlock>& blocks = scoring.query_blocks();
  const int total_chunks = blocks.empty() ? 0 : blocks.back().first_chunk + blocks.back().chunks();
  chunks_.reserve(total_chunks);
  const int partition_chunks = divide_up(total_chunks, threads * kPartitionsPerThread);
  for (const QueryBlock& block : blocks) {
    if (partitions_.empty() || partitions_.back().chunks >= partition_chunks) {
      partitions_.push_back({this, block.first_chunk});
    }
    Partition& partition = partitions_.back();
    partition.chunks += block.chunks();
    partition.max_query_chunks = std::max(partition.max_query_chunks, block.chunks());
    for (int index = 0; index < block.chunks(); ++index) chunks_.push_back(scoring.chunk(block, index));
  }
}

void CpuScorer::score(const float* genomes, int count, Cost* costs) {
  const int panels = divide_up(count, kPanelWidth);
  panels_.resize(std::size_t(panels) * stride_);
  parallel_for(threads_, panels,
               [&](std::int64_t panel, int) { pack_panel(genomes, count, static_cast<int>(panel)); });
  for (Workspace& workspace : workspaces_) workspace.sums.assign(std::size_t(panels) * kPanelWidth, 0);

  // A task is one partition of the queries against one range of the panels.
  const int panel_ranges = divide_up(panels, kMaxPanelsPerTask);
  const std::int64_t partitions = std::ssize(partitions_);
  parallel_for(threads_, panel_ranges * partitions, [&](std::int64_t task, int thread) {
    const Range range = block_range(panels, panel_ranges, static_cast<int>(task / partitions));
    run_task(partitions_[task % partitions], range, workspaces_[thread]);
  });

  std::fill_n(costs, count, scoring_.constant_cost());
  for (const Workspace& workspace : workspaces_) {
    for (int candidate = 0; candidate < count; ++candidate) costs[candidate] -= workspace.sums[candidate];
  }
}

// Transposes the panel's genomes, normalised unless the metric is accuracy. Lanes past `count` get zeros.
void CpuScorer::pack_panel(const float* genomes, int count, int panel) {
  const int lanes = std::min(kPanelWidth, count - panel * kPanelWidth);
  const float* const first = genomes + std::size_t(panel) * kPanelWidth * stride_;
  const auto genome = [&](int lane) {
    return Eigen::Map<const Eigen::RowVectorXf>(first + std::size_t(lane) * stride_, stride_);
  };
  float scales[kPanelWidth];
  for (int lane = 0; lane < lanes; ++lane) {
    const float norm = scoring_.ranks() ? genome(lane).norm() : 1;
    scales[lane] = norm > 0 ? 1 / norm : 0;
  }

  // A cache line of each genome at a time, since a panel of wide genomes is larger than the cache.
  PanelColumn* const columns = &panels_[std::size_t(panel) * stride_];
  for (int begin = 0; begin < stride_; begin += kColumnAlignment) {
    if (lanes < kPanelWidth) std::fill_n(columns + begin, kColumnAlignment, PanelColumn{});
    for (int lane = 0; lane < lanes; ++lane) {
      const float* const genes = genome(lane).data() + begin;
      for (int i = 0; i < kColumnAlignment; ++i) columns[begin + i].values[lane] = genes[i] * scales[lane];
    }
  }

  // The part that sparse rows leave out is the same in every row, and so joins the bias.
  const std::vector<float>& offset = scoring_.sparse_offset();
  if (offset.empty()) return;
  for (int lane = 0; lane < lanes; ++lane) {
    columns[scoring_.basis().bias_column()].values[lane] +=
        genome(lane).dot(Eigen::Map<const Eigen::RowVectorXf>(offset.data(), stride_));
  }
}

CsrRows CpuScorer::sparse_rows_of(const Partition& partition) const {
  if (!scoring_.data().is_sparse()) return {};
  const SparseMatrix& rows = scoring_.sparse_rows();
  return {&rows.offsets[std::size_t(partition.first_chunk) * kChunkRows], rows.indices.data(),
          rows.values.data(), rows.values.size()};
}

void CpuScorer::run_task(const Partition& partition, Range panels, Workspace& workspace) const {
  const std::size_t keys = scratch_keys(scoring_.spec().algorithm, partition.max_query_chunks);
  if (!scoring_.data().is_sparse()) workspace.rows.resize(std::size_t(block_chunks_) * kChunkRows * stride_);
  workspace.scratch.resize(std::max(workspace.scratch.size(), keys * panels.size()));
  kernel_.run({.metric = scoring_.spec(),
               .chunks = &chunks_[partition.first_chunk],
               .chunk_count = partition.chunks,
               .source = {write_rows, &partition},
               .sparse = sparse_rows_of(partition),
               .stride = stride_,
               .panels = panels_[std::size_t(panels.begin) * stride_].values,
               .panel_count = panels.size(),
               .sums = &workspace.sums[std::size_t(panels.begin) * kPanelWidth],
               .rows = workspace.rows.data(),
               .block_chunks = block_chunks_,
               .scratch = workspace.scratch.data(),
               .scratch_keys = keys});
}

void CpuScorer::write_rows(const void* context, int first, int count, float* rows) {
  const auto& partition = *static_cast<const Partition*>(context);
  const CpuScorer& scorer = *partition.scorer;
  first += partition.first_chunk;
  auto block =
      std::ranges::upper_bound(scorer.scoring_.query_blocks(), first, {}, &QueryBlock::first_chunk) - 1;
  for (; count > 0; ++block) {
    const int skipped = first - block->first_chunk;
    const int chunks = std::min(count, block->chunks() - skipped);
    scorer.scoring_.write_rows(*block, skipped * kChunkRows, chunks * kChunkRows, rows);
    rows += std::size_t(chunks) * kChunkRows * scorer.stride_;
    first += chunks;
    count -= chunks;
  }
}

}  // namespace Atoll::rank
