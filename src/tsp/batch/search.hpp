// The runs of one instance: which are still to be made, and the best tour of those that are done.
#pragma once

#include <optional>
#include <vector>

#include "kernels/tsp/batch/run.hpp"
#include "tsp/batch/task.hpp"
#include "tsp/graph/reduction.hpp"
#include "tsp/prepare.hpp"

namespace Atoll::tsp {

class InstanceSearch {
 public:
  InstanceSearch(std::int64_t index, Task task, const Preparation& preparation);
  InstanceSearch(const InstanceSearch&) = delete;
  InstanceSearch& operator=(const InstanceSearch&) = delete;

  std::int64_t index() const { return index_; }
  const Prepared& prepared() const { return prepared_; }

  // The runs that are certainly needed: as many as would end the search if all found the best length. They
  // point into this object. None once the search is over.
  std::vector<RunSpec> next_runs() const;

  // Takes the outcomes in the order of the runs.
  void record(const RunOutcome& outcome);
  void record(const RunStatistics& statistics, const Tour& tour);

  bool is_over() const { return runs_needed() == 0; }
  TourSolution solution() const;

 private:
  int runs_needed() const;
  void keep(const Itinerary& answer);

  std::int64_t index_;
  Task task_;
  TourSpec spec_;
  Prepared prepared_;
  std::optional<Reduction> reduction_;  // unless the optimum is known without a run
  std::vector<Cost> entropy_;
  std::vector<int> warm_order_;

  TourSolution solution_;  // with the sum of the lengths for their mean
  Cost best_cost_ = kForbidden;
  int agreeing_runs_ = 0;
};

}  // namespace Atoll::tsp
