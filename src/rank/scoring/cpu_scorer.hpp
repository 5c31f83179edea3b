// Shares out the CPU kernel's work among threads.
#pragma once

#include <vector>

#include "kernels/rank/cpu_kernel.hpp"
#include "rank/scoring/scorer.hpp"
#include "rank/scoring/scoring_data.hpp"

namespace Atoll::rank {

class CpuScorer : public Scorer {
 public:
  // The lineup must outlive it.
  CpuScorer(const ScoringData& scoring, int threads, const CpuKernel& kernel = cpu_kernels().front());

  void score(const float* genomes, int count, Cost* costs) override;

 private:
  struct alignas(64) CacheLine {
    float values[16];
  };

  // Consecutive heats that one thread takes at a time.
  struct Run {
    const CpuScorer* scorer = nullptr;
    int first_quad = 0;
    int quads = 0;
    int longest = 0;  // of its heats, in quads
  };

  struct Workspace {
    std::vector<float> rows;
    std::vector<CacheLine> keys;
    std::vector<std::int64_t> sums;
  };

  void pack_panel(const float* genomes, int count, int panel);
  void score_run(const Run& run, int first_panel, int panels, Workspace& workspace) const;
  static void write_rows(const void* run, int first, int count, float* rows);

  const ScoringData& scoring_;
  int threads_;
  CpuKernel kernel_;
  int stride_;
  int block_;
  std::vector<Quad> quads_;
  std::vector<int> first_quads_;  // of each heat, and the end
  std::vector<Run> runs_;
  std::vector<CacheLine> panels_;
  std::vector<Workspace> workspaces_;
};

}  // namespace Atoll::rank
