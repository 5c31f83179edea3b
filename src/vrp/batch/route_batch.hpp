// Fleets as the tasks of a batch. A subclass says where the instances come from.
#pragma once

#include <memory>

#include "all_options.hpp"
#include "engine/tasks/batch.hpp"
#include "vrp/task.hpp"

namespace Atoll::vrp {

struct BatchTask {
  std::shared_ptr<const Task> task;
  VrpOptions options;  // resolved
};

struct BatchSolution {
  Routes routes;
  double cost = 0;  // in the instance's units
  bool is_feasible = true;
  std::int64_t moves = 0;

  // As a Solution's content, whose format docs/reference/checkpoints.md gives.
  Bytes encode() const;
  static BatchSolution decode(ByteView content);
};

class RouteBatch : public Batch<BatchTask> {
 public:
  // The placement is the rank's. Both must outlive the batch.
  RouteBatch(const Options& options, const Placement& placement) : options_(options), placement_(placement) {}

  BatchTask make_task(Instance instance, std::optional<Routes> initial) const;

  InstanceFacts facts_of(const BatchTask& task) const final;
  SolutionFacts facts_of_solution(const Atoll::Solution& solution) const final;
  ChunkWeights chunk_weights() const final;

  // The populations take their generations in step, so that their trials together fill the device.
  void solve(const std::vector<Pending>& chunk, Worker& worker, const DeliverSolution& deliver) const final;

 private:
  const Options& options_;
  const Placement& placement_;
};

}  // namespace Atoll::vrp
