#include "rank/scoring/cpu_scorer.hpp"

#include <Eigen/Core>

#include <algorithm>

#include "cluster/threads.hpp"
#include "kernels/rank/rankers.hpp"

namespace Atoll::rank {
namespace {

constexpr int kRunsPerThread = 8;
constexpr int kBlockBytes = 192 << 10;  // with a panel, well inside a core's L2 cache
constexpr int kLargestBlock = 64;
constexpr int kLinesPerColumn = kPanel * sizeof(float) / 64;

}  // namespace

CpuScorer::CpuScorer(const ScoringData& scoring, int threads, const CpuKernel& kernel)
    : scoring_(scoring),
      threads_(threads),
      kernel_(kernel),
      stride_(scoring.basis().stride()),
      block_(2 * std::clamp<int>(kBlockBytes / (2 * kQuad * sizeof(float) * stride_), 4, kLargestBlock / 2)),
      first_quads_{0},
      workspaces_(threads) {
  for (const QueryBlock& heat : scoring.query_blocks())
    first_quads_.push_back(first_quads_.back() + heat.quads());
  quads_.reserve(first_quads_.back());
  const int run_length = divide_up(first_quads_.back(), threads * kRunsPerThread);
  for (const QueryBlock& heat : scoring.query_blocks()) {
    if (runs_.empty() || runs_.back().quads >= run_length)
      runs_.push_back({this, static_cast<int>(quads_.size())});
    runs_.back().quads += heat.quads();
    runs_.back().longest = std::max(runs_.back().longest, heat.quads());
    for (int index = 0; index < heat.quads(); ++index) quads_.push_back(scoring.quad(heat, index));
  }
}

void CpuScorer::score(const float* genomes, int count, Cost* costs) {
  const int panels = divide_up(count, kPanel);
  panels_.resize(std::size_t(panels) * stride_ * kLinesPerColumn);
  parallel_for(threads_, panels,
               [&](std::int64_t panel, int) { pack_panel(genomes, count, static_cast<int>(panel)); });
  for (Workspace& workspace : workspaces_) workspace.sums.assign(std::size_t(panels) * kPanel, 0);

  const int sweeps = divide_up(panels, kMaxPanels);
  parallel_for(threads_, sweeps * std::ssize(runs_), [&](std::int64_t task, int thread) {
    const Range share = block_range(panels, sweeps, static_cast<int>(task / std::ssize(runs_)));
    score_run(runs_[task % std::ssize(runs_)], share.begin, share.size(), workspaces_[thread]);
  });
  std::fill_n(costs, count, scoring_.settled_cost());
  for (const Workspace& workspace : workspaces_) {
    for (int candidate = 0; candidate < count; ++candidate) costs[candidate] -= workspace.sums[candidate];
  }
}

void CpuScorer::pack_panel(const float* genomes, int count, int panel) {
  auto* const first = reinterpret_cast<float*>(&panels_[std::size_t(panel) * stride_ * kLinesPerColumn]);
  Eigen::Map<Eigen::Matrix<float, kPanel, Eigen::Dynamic>> weights(first, kPanel, stride_);
  const int present = std::min(kPanel, count - panel * kPanel);
  weights.bottomRows(kPanel - present).setZero();
  for (int lane = 0; lane < present; ++lane) {
    const Eigen::Map<const Eigen::RowVectorXf> genome(genomes + std::size_t(panel * kPanel + lane) * stride_,
                                                      stride_);
    const float length = scoring_.ranks() ? genome.norm() : 1;
    weights.row(lane) = genome * (length > 0 ? 1 / length : 0);
  }
}

void CpuScorer::score_run(const Run& run, int first_panel, int panels, Workspace& workspace) const {
  const std::size_t keys = scratch_keys(scoring_.rule().method, run.longest);
  workspace.rows.resize(std::size_t(block_) * kQuad * stride_);
  workspace.keys.resize(std::max(workspace.keys.size(), keys * panels * kLinesPerColumn));
  kernel_.run({.rule = scoring_.rule(),
               .quads = &quads_[run.first_quad],
               .quad_count = run.quads,
               .source = {write_rows, &run},
               .stride = stride_,
               .panels = reinterpret_cast<const float*>(
                   &panels_[std::size_t(first_panel) * stride_ * kLinesPerColumn]),
               .panel_count = panels,
               .sums = &workspace.sums[std::size_t(first_panel) * kPanel],
               .rows = workspace.rows.data(),
               .block = block_,
               .keys = workspace.keys.data(),
               .keys_per_candidate = keys});
}

void CpuScorer::write_rows(const void* run, int first, int count, float* rows) {
  const CpuScorer& scorer = *static_cast<const Run*>(run)->scorer;
  const std::vector<int>& starts = scorer.first_quads_;
  first += static_cast<const Run*>(run)->first_quad;
  for (auto heat = std::ranges::upper_bound(starts, first) - starts.begin() - 1; count > 0; ++heat) {
    const int quads = std::min(count, starts[heat + 1] - first);
    scorer.scoring_.write_rows(scorer.scoring_.query_blocks()[heat], (first - starts[heat]) * kQuad,
                               quads * kQuad, rows);
    rows += std::size_t(quads) * kQuad * scorer.stride_;
    first += quads;
    count -= quads;
  }
}

}  // namespace Atoll::rank
