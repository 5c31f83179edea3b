#include "tsp/batch/search.hpp"

#include <algorithm>
#include <utility>

#include "tsp/eax/entropy_table.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {

InstanceSearch::InstanceSearch(std::int64_t index, Task task, int threads)
    : task_(std::move(task)), route_(task_.instance, task_.open, task_.start, task_.end) {
  solution_.index = index;
  if (std::optional<Tour> trivial = trivial_tour(route_)) {
    solution_.tour = std::move(*trivial);
    return;
  }
  const Reduction& reduction = reduction_.emplace(route_, threads);
  entropy_ = entropy_table(task_.effort.population);
  if (!task_.warm_start.empty()) warm_order_ = reduction.to_graph(task_.warm_start);
}

int InstanceSearch::runs_needed() const {
  if (!reduction_) return 0;
  return std::min(task_.effort.agreeing_runs - agreeing_runs_, task_.effort.max_runs - solution_.runs);
}

std::vector<RunSpec> InstanceSearch::next_runs() const {
  const Effort& effort = task_.effort;
  std::vector<RunSpec> runs;
  for (int run = 0; reduction_ && run < runs_needed(); ++run) {
    runs.push_back({.graph = reduction_->graph(),
                    .seed = effort.seed + solution_.runs + run,
                    .population = effort.population,
                    .children = effort.children,
                    .adoption = effort.adoption,
                    .limits = effort.limits,
                    .entropy = entropy_.data(),
                    .warm_start = warm_order_.empty() ? nullptr : warm_order_.data()});
  }
  return runs;
}

void InstanceSearch::record(const RunOutcome& outcome) {
  if (reduction_) record(outcome, reduction_->from_graph(outcome.order));
}

void InstanceSearch::record(const RunStatistics& statistics, Tour tour) {
  const auto length = static_cast<double>(Itinerary(route_, tour).length());
  ++solution_.runs;
  solution_.evaluations += statistics.evaluations;
  solution_.mean_length += length;
  solution_.worst_length = std::max(solution_.worst_length, length);
  if (statistics.length == best_cost_) ++agreeing_runs_;
  if (statistics.length >= best_cost_) return;
  best_cost_ = statistics.length;
  agreeing_runs_ = 1;
  solution_.tour = std::move(tour);
}

Solution InstanceSearch::solution() const {
  const Itinerary answer = no_longer_than(Itinerary(route_, solution_.tour), task_.warm_start);
  Solution solution = solution_;
  solution.tour = answer.tour();
  solution.length = static_cast<double>(answer.length());
  solution.passable = answer.is_passable();
  solution.worst_length = std::max(solution.worst_length, solution.length);
  const double mean = solution.runs > 0 ? solution_.mean_length / solution.runs : solution.length;
  solution.mean_length = std::clamp(mean, solution.length, solution.worst_length);  // despite rounding
  return solution;
}

}  // namespace Atoll::tsp
