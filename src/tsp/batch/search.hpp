// The runs of one instance: which are still to be made, and the best tour of those that are done.
#pragma once

#include <optional>
#include <vector>

#include "kernels/tsp/batch/run.hpp"
#include "tsp/batch/task.hpp"
#include "tsp/graph/reduction.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

class InstanceSearch {
 public:
  InstanceSearch(std::int64_t index, Task task, int threads);
  InstanceSearch(const InstanceSearch&) = delete;
  InstanceSearch& operator=(const InstanceSearch&) = delete;

  const Route& route() const { return route_; }
  const Task& task() const { return task_; }

  // The runs that are certainly needed: as many as would end the search if all found the best length. They
  // point into this object. None once the search is over.
  std::vector<RunSpec> next_runs() const;

  // Takes the outcomes in the order of the runs.
  void record(const RunOutcome& outcome);
  void record(const RunStatistics& statistics, Tour tour);

  bool is_over() const { return runs_needed() == 0; }
  Solution solution() const;

 private:
  int runs_needed() const;

  Task task_;
  Route route_;
  std::optional<Reduction> reduction_;  // unless the instance is trivial
  std::vector<Cost> entropy_;
  std::vector<int> warm_order_;

  Solution solution_;  // with the sum of the lengths for their mean
  Cost best_cost_ = kForbidden;
  int agreeing_runs_ = 0;
};

}  // namespace Atoll::tsp
