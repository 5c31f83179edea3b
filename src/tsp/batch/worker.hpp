// Solves chunks of a batch on one GPU, or on a rank's threads.
//
// Most runs go to a RunPool, which evolves them side by side. A run that is too large a part of the work for
// that is evolved by itself on the whole device, as a single instance is. Both ways give the same tour.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "cluster/placement.hpp"
#include "tsp/batch/search.hpp"

namespace Atoll::tsp {

class BatchWorker {
 public:
  using Deliver = std::function<void(std::vector<Solution>)>;

  // The placement is this worker's own, with one GPU at most. It is made and used on one thread.
  BatchWorker(Placement placement, const CancelFlag& cancel);

  // Delivers the solutions as they are found. Once cancelled, it leaves the rest unsolved.
  void solve(const std::vector<PendingTask>& chunk, const Deliver& deliver);

 private:
  using Searches = std::vector<std::unique_ptr<InstanceSearch>>;

  Searches load(const std::vector<PendingTask>& chunk) const;
  void make_next_runs(const Searches& searches);
  // The least work of a run that is evolved by itself.
  double whole_device_threshold(std::vector<double> work) const;
  void evolve_alone(const RunSpec& run, InstanceSearch& search) const;

  Placement placement_;
  const CancelFlag& cancel_;
  std::unique_ptr<RunPool> pool_;
};

}  // namespace Atoll::tsp
