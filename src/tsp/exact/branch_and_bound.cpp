#include "tsp/exact/branch_and_bound.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "tsp/exact/subtours.hpp"

namespace Atoll::tsp {
namespace {

// A search cannot be interrupted, and a larger one could take more than a few seconds.
constexpr int kMaxProvenCities = 1000;
// The search gives up after reading each arc this often on average, which takes a fraction of EAX's time.
constexpr std::int64_t kMaxReadsPerArc = 1000;
// It gives up at once on more subtours. A random matrix of n cities has about ln n, and roads about n / 4.
constexpr std::size_t kMaxSubtours = 20;

class BranchAndBound {
 public:
  explicit BranchAndBound(const TourSpec& spec) : costs_(spec), assigner_(costs_) {}

  // Returns the shortest cycle, unless the search gives up.
  std::optional<std::vector<int>> solve() {
    Assignment root(costs_.cities());
    for (int city = 0; city < costs_.cities(); ++city) {
      if (!assigner_.assign(root, city, kLongestTour)) return std::nullopt;
    }
    if (!explore(root) || best_.cycle.empty()) return std::nullopt;
    return best_.cycle;
  }

 private:
  // No tour has all the arcs of a subtour. A branch holds the tours in which this is the first one missing.
  struct Branch {
    std::size_t missing;
    Assignment assignment;
  };

  // Depth first, and the lowest bound first. Returns false if the search must give up, and then leaves the
  // costs and the pins as they are.
  bool explore(const Assignment& assignment) {
    if (std::optional<PatchedTour> tour = patch_subtours(costs_, assignment, best_.length))
      best_ = std::move(*tour);
    if (assignment.bound >= best_.length) return true;
    const Subtours subtours = subtours_of(assignment.successors);
    if (subtours.size() > kMaxSubtours || is_out_of_work()) return false;

    const std::vector<Edge> arcs = arcs_to_branch_on(assignment, subtours);
    for (const Branch& branch : branches_of(assignment, arcs)) {
      if (branch.assignment.bound >= best_.length) break;
      const Cost cost = enter_branch(arcs, branch.missing);
      if (!explore(branch.assignment)) return false;
      leave_branch(arcs, branch.missing, cost);
    }
    return true;
  }

  bool is_out_of_work() const {
    return assigner_.arcs_read() > kMaxReadsPerArc * costs_.cities() * costs_.cities();
  }

  // The arcs that may still change, of the subtour that has the fewest.
  std::vector<Edge> arcs_to_branch_on(const Assignment& assignment, const Subtours& subtours) const {
    std::vector<std::vector<Edge>> choices;
    for (const std::vector<int>& subtour : subtours) {
      std::vector<Edge>& arcs = choices.emplace_back();
      for (const int city : subtour) {
        if (!assigner_.is_pinned(city)) arcs.emplace_back(assignment.predecessors[city], city);
      }
    }
    return std::ranges::min(choices, {}, std::ranges::size);
  }

  // Those that may hold a shorter tour, by their bounds.
  std::vector<Branch> branches_of(const Assignment& assignment, const std::vector<Edge>& arcs) {
    std::vector<Branch> branches;
    for (std::size_t missing = 0; missing < arcs.size(); ++missing) {
      const int from = arcs[missing].first;
      Branch branch{missing, assignment};
      branch.assignment.release(from);
      const Cost cost = enter_branch(arcs, missing);
      if (assigner_.assign(branch.assignment, from, best_.length)) branches.push_back(std::move(branch));
      leave_branch(arcs, missing, cost);
    }
    std::ranges::stable_sort(branches, {}, [](const Branch& branch) { return branch.assignment.bound; });
    return branches;
  }

  // Pins the arcs before the missing one, and forbids that. Returns its cost.
  Cost enter_branch(std::span<const Edge> arcs, std::size_t missing) {
    for (const Edge& arc : arcs.first(missing)) assigner_.set_pinned(arc.second, true);
    return std::exchange(costs_(arcs[missing].first, arcs[missing].second), kForbidden);
  }

  void leave_branch(std::span<const Edge> arcs, std::size_t missing, Cost cost) {
    for (const Edge& arc : arcs.first(missing)) assigner_.set_pinned(arc.second, false);
    costs_(arcs[missing].first, arcs[missing].second) = cost;
  }

  ArcCosts costs_;
  Assigner assigner_;
  PatchedTour best_{{}, kLongestTour};
};

}  // namespace

std::optional<Tour> proven_tour(const TourSpec& spec) {
  if (!spec.directed() || spec.instance().size > kMaxProvenCities) return std::nullopt;
  const std::optional<std::vector<int>> cycle = BranchAndBound(spec).solve();
  return cycle ? std::optional(spec.canonical(*cycle)) : std::nullopt;
}

}  // namespace Atoll::tsp
