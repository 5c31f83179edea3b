// Scores genomes on CPU threads: packs their weights into panels, and divides the queries among the threads.
#pragma once

#include <vector>

#include "cluster/threads.hpp"
#include "kernels/rank/cpu_kernel.hpp"
#include "rank/scoring/scorer.hpp"
#include "rank/scoring/scoring_data.hpp"

namespace Atoll::rank {

class CpuScorer : public Scorer {
 public:
  // `scoring` must outlive it.
  CpuScorer(const ScoringData& scoring, int threads, const CpuKernel& kernel = cpu_kernels().front());

  void score(const float* genomes, int count, Cost* costs) override;

 private:
  // One value for each candidate of a panel, aligned as the kernel requires.
  struct alignas(64) PanelColumn {
    float values[kPanelWidth];
  };

  // Consecutive query blocks that one thread takes at a time.
  struct Partition {
    const CpuScorer* scorer = nullptr;
    int first_chunk = 0;
    int chunks = 0;
    int max_query_chunks = 0;
  };

  // One thread's buffers; see CpuTask.
  struct Workspace {
    std::vector<float> rows;
    std::vector<PanelColumn> scratch;
    std::vector<std::int64_t> sums;
  };

  void pack_panel(const float* genomes, int count, int panel);
  CsrRows sparse_rows_of(const Partition& partition) const;
  void run_task(const Partition& partition, Range panels, Workspace& workspace) const;
  // A RowSource whose context is a Partition.
  static void write_rows(const void* context, int first, int count, float* rows);

  const ScoringData& scoring_;
  int threads_;
  CpuKernel kernel_;
  int stride_;
  int block_chunks_;
  std::vector<RowChunk> chunks_;
  std::vector<Partition> partitions_;
  std::vector<PanelColumn> panels_;
  std::vector<Workspace> workspaces_;
};

}  // namespace Atoll::rank
