#include "tsp/batch/search.hpp"

#include <algorithm>
#include <utility>

#include "tsp/checks.hpp"
#include "tsp/eax/entropy_table.hpp"
#include "tsp/exact/branch_and_bound.hpp"
#include "tsp/trivial.hpp"

namespace Atoll::tsp {

InstanceSearch::InstanceSearch(std::int64_t index, Task task, const Preparation& preparation)
    : index_(index),
      task_(std::move(task)),
      spec_(spec_of(task_.instance, task_.options)),
      prepared_(spec_, task_.options, preparation) {
  std::optional<Tour> optimal = trivial_tour(prepared_.spec());
  if (!optimal && task_.effort.tries_proof && !preparation.interrupted())
    optimal = proven_tour(prepared_.spec());
  if (optimal) {
    keep(prepared_.restore(*optimal));
    return;
  }
  const Reduction& reduction = reduction_.emplace(prepared_.spec(), preparation.placement.threads);
  entropy_ = entropy_table(task_.effort.population);
  if (!prepared_.warm_start().empty()) warm_order_ = reduction.to_graph(prepared_.warm_start());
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

void InstanceSearch::record(const RunStatistics& statistics, const Tour& tour) {
  const Itinerary answer = prepared_.restore(tour);
  const auto length = static_cast<double>(answer.length());
  ++solution_.runs;
  solution_.evaluations += statistics.evaluations;
  solution_.mean_length += length;
  solution_.worst_length = std::max(solution_.worst_length, length);
  if (statistics.length == best_cost_) ++agreeing_runs_;
  if (statistics.length >= best_cost_) return;
  best_cost_ = statistics.length;
  agreeing_runs_ = 1;
  keep(answer);
}

void InstanceSearch::keep(const Itinerary& answer) {
  solution_.order = answer.tour();
  solution_.length = static_cast<double>(answer.length());
  solution_.passable = answer.is_passable();
}

TourSolution InstanceSearch::solution() const {
  TourSolution solution = solution_;
  solution.worst_length = std::max(solution.worst_length, solution.length);
  const double mean = solution.runs > 0 ? solution_.mean_length / solution.runs : solution.length;
  solution.mean_length = std::clamp(mean, solution.length, solution.worst_length);  // despite rounding
  return solution;
}

}  // namespace Atoll::tsp
