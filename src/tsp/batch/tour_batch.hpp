// Tours as the tasks of a batch. A subclass says where the instances come from.
#pragma once

#include "engine/tasks/batch.hpp"
#include "tsp/batch/task.hpp"

namespace Atoll::tsp {

// Of an instance and all that is asked of its tour.
std::uint64_t fingerprint_of(const Instance& instance, const TspOptions& options);

class TourBatch : public Batch<Task> {
 public:
  // The placement is the rank's, and must outlive the batch.
  explicit TourBatch(const Placement& placement) : placement_(placement) {}

  InstanceFacts facts_of(const Task& task) const final;
  SolutionFacts facts_of_solution(const Solution& solution) const final;
  ChunkWeights chunk_weights() const final;

  // Most runs go to a RunPool, which evolves them side by side. A run that is too large a part of the work
  // for that is evolved by itself on the whole device, as a single instance is. Both ways give the same tour.
  void solve(const std::vector<Pending>& chunk, Worker& worker, const DeliverSolution& deliver) const final;

 protected:
  const Placement& placement_;
};

}  // namespace Atoll::tsp
