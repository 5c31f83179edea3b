// A pass over the regions: the scheduler gives them to whichever worker is free, every rank receives their
// tours, and every rank joins them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/tasks/scheduler.hpp"
#include "tsp/regions/pass_run.hpp"
#include "tsp/regions/region_tour.hpp"

namespace Atoll::tsp {

// For each city, the largest population that has failed to improve its region since the region last changed.
using FailedPopulations = std::vector<std::uint16_t>;

class RegionPass : public PassRun {
 public:
  // What the references refer to must outlive the pass. It skips regions where its population has failed, and
  // updates `failed` when it finishes.
  RegionPass(const Context& context, const Graph& whole, Partition partition, PassSettings pass,
             WorkerThreads& workers, FailedPopulations& failed);

  Advance advance() override;
  std::optional<PassOutcome> finish() override;
  Bytes save() override;
  void load(ByteView saved) override;

 private:
  void choose_regions();
  bool has_stopped_improving(int region) const;
  ChunkWeights chunk_weights() const;
  void receive(const std::vector<Bytes>& results);
  void accept(RegionTour tour);
  void record_failures();

  const Context& context_;
  const Graph& whole_;
  Partition partition_;
  PassSettings pass_;
  WorkerThreads& workers_;
  FailedPopulations& failed_;

  // For each region.
  std::vector<std::int32_t> sizes_;  // 0 for one that the pass leaves out
  std::vector<bool> solved_;
  std::vector<RegionTour> tours_;

  std::optional<Scheduler> scheduler_;  // while it runs; last, since its chunks refer to the members above
};

}  // namespace Atoll::tsp
