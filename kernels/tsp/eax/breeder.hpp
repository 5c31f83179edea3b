// EAX for one pair of parents: trace their AB-cycles, score the children, and replace A by the best.
//
// One team does all of it, so no pair waits for another and A stays in the team's cache. The subteams build
// children side by side and keep only their scores. The whole team then builds the chosen child again.
#pragma once

#include <cmath>

#include "kernels/tsp/eax/breeding_workspace.hpp"
#include "kernels/tsp/eax/entropy.hpp"
#include "kernels/tsp/eax/merge.hpp"
#include "kernels/tsp/eax/replacement.hpp"

namespace Atoll::tsp {

template <class Team>
class Breeder {
 public:
  // The replica must own `parent_a`.
  ATOLL_HD Breeder(const Team& team, const Population& population, const GenerationPlan& plan,
                   const BreedingWorkspace& workspace, int parent_a, const Pairing& pairing)
      : team_(team),
        population_(population),
        plan_(plan),
        workspace_(workspace),
        parent_a_(parent_a),
        pairing_(pairing) {}

  // Changes A's ArrayTour at once, and appends the rest of its changes to `edits`. Collective.
  ATOLL_HD PairResult breed(const EditLists& edits) {
    const Graph& graph = population_.graph;
    AbCycles& cycles = workspace_.cycles;
    const int max_cycles = plan_.block2 ? BreedingWorkspace::max_cycles(graph.cities) : plan_.children;
    trace_ab_cycles(team_, cycles, population_.neighbours_of(parent_a_),
                    population_.neighbours_of(pairing_.parent_b), graph.cities, max_cycles,
                    Random(plan_.random_key, parent_a_, Purpose::kTracing));
    const int children = std::min(cycles.count, plan_.children);
    if (children == 0) return {};

    find_candidate_spans(team_, graph, tour_a(), workspace_.spans);
    workspace_.clear_subtour_bits(team_);
    if (plan_.block2) workspace_.contacts.find(team_, graph, tour_a(), cycles);
    score_children(children);
    const Cost gain = replace_parent(children, edits);
    return {gain, cycles.differing_edges, children};
  }

 private:
  // The score of a child that did not fit in its part of the workspace.
  static constexpr double kOutOfStorage = -1;
  // Stands in for an entropy loss that is not positive. Real losses are integers, so such children rank
  // first.
  static constexpr double kMinLoss = 1e-3;
  // A child may outgrow its subteam's shared memory. With up to this many subteams, the whole team rebuilds
  // it in their pooled shared memory. With more, too many lanes would idle, so the subteam uses global
  // memory.
  static constexpr int kMaxSubteamsToPool = 4;

  // The part of the workspace that a subteam uses: one of `count` equal parts.
  struct Part {
    int index;
    int count;
  };
  ATOLL_HD static Part whole_workspace() { return {0, 1}; }

  ATOLL_HD ArrayTour tour_a() const { return population_.array_tour_of(parent_a_); }

  ATOLL_HD void score_children(int children) const {
    team_.for_each_task(children, [&](auto subteam, int subteam_index, int index) {
      score_child(subteam, {subteam_index, workspace_.subteams}, index);
    });
    for (int index = 0; index < children && workspace_.subteams > 1; ++index) {
      if (workspace_.scores[index].score == kOutOfStorage) score_child(team_, whole_workspace(), index);
    }
  }

  // Builds child number `index` and records its score. Collective over the subteam.
  template <class Subteam>
  ATOLL_HD void score_child(const Subteam& subteam, Part part, int index) const {
    Child<Subteam> child(subteam, population_.graph, tour_a());
    ChildScore result{0, 0};
    const ESet e_set = choose_e_set(subteam, part, index);
    if (!apply_e_set(child, e_set, part)) {
      result.score = kOutOfStorage;
    } else if (merge_subtours(child, part) && !duplicates_b(child)) {
      const auto loss = static_cast<double>(entropy_loss(child, population_));
      result = {static_cast<double>(child.gain) / std::max(loss, double{kMinLoss}), child.gain};
    }
    subteam.sync();
    if (subteam.is_leader()) workspace_.scores[index] = result;
    subteam.sync();
  }

  // The E-set of child number `index`, the same whichever subteam asks. The single strategy takes that
  // AB-cycle alone, and block2 searches round the cycle of that rank in size.
  template <class Subteam>
  ATOLL_HD ESet choose_e_set(const Subteam& subteam, Part part, int index) const {
    int* const scratch = workspace_.e_sets + kBlock2IntsPerCycle * part.index * workspace_.cycles.count;
    if (plan_.block2) {
      Block2Search<Subteam> search(subteam, workspace_.cycles, workspace_.contacts, scratch);
      const int centre = workspace_.contacts.nth_largest(index);
      const std::int64_t stream = std::int64_t{parent_a_} * kMaxChildren + index;
      return search.run(centre, Random(plan_.random_key, stream, Purpose::kESet));
    }
    if (subteam.is_leader()) scratch[0] = index;
    subteam.sync();
    return {scratch, 1};
  }

  // Tries shared memory, then global memory unless the team will pool its own. Returns false if the child did
  // not fit, which it always does in whole_workspace(). The loop keeps the kernel to one inlined copy.
  template <class Subteam>
  ATOLL_HD bool apply_e_set(Child<Subteam>& child, ESet e_set, Part part) const {
    const bool leave_to_team = 1 < part.count && part.count <= kMaxSubteamsToPool;
    for (int attempt = 0; attempt < (leave_to_team ? 1 : 2); ++attempt) {
      const ChildStorage& storage = attempt == 0 ? workspace_.small_children : workspace_.large_children;
      if (child.apply_e_set(storage.part(part.index, part.count), workspace_.cycles, e_set)) return true;
    }
    return false;
  }

  template <class Subteam>
  ATOLL_HD bool merge_subtours(Child<Subteam>& child, Part part) const {
    return SubtourMerger<Subteam>(child, workspace_.spans, workspace_.merge_storage(part.index)).merge_all();
  }

  // A child of stage 2 is taken for a copy of B if it is as long as B, and its E-set holds at least half of
  // the edges in which the parents differ.
  template <class Subteam>
  ATOLL_HD bool duplicates_b(const Child<Subteam>& child) const {
    return plan_.block2 && child.gain == pairing_.length_difference &&
           2 * child.e_set_edges >= workspace_.cycles.differing_edges;
  }

  // Writes the numbers of the improving children to `ranking`, best score first, and returns their count.
  ATOLL_HD int rank_improving_children(int children, int* ranking) const {
    const ChildScore* const scores = workspace_.scores;
    int improving = 0;
    for (int index = team_.lane(); index < children; index += team_.size()) {
      if (scores[index].score == 0) continue;
      int rank = 0;
      for (int other = 0; other < children; ++other) {
        rank += scores[other].score > scores[index].score ||
                (scores[other].score == scores[index].score && other < index);
      }
      ranking[rank] = index;
      ++improving;
    }
    return team_sum(team_, improving);
  }

  // Replaces A if any child improves on it, and returns the gain. Stage 2 adopts the best child. In stage 1 a
  // child's number is its AB-cycle, and cycles share no edge, so the best few children are adopted together
  // as one E-set. That saves most generations.
  ATOLL_HD Cost replace_parent(int children, const EditLists& edits) const {
    int* const ranking = workspace_.e_sets;
    const int improving = rank_improving_children(children, ranking);
    if (improving == 0) return 0;

    const int best = ranking[0];
    const int adopted = std::max(1, static_cast<int>(std::ceil(improving * plan_.adoption)));
    ESet e_set = plan_.block2 ? choose_e_set(team_, whole_workspace(), best) : ESet{ranking, adopted};
    Child<Team> child(team_, population_.graph, tour_a());
    // The E-set is halved until it gains as much as the best child, which that child's own E-set does.
    while (true) {
      apply_e_set(child, e_set, whole_workspace());
      const bool improves = merge_subtours(child, whole_workspace());
      if (improves && child.gain >= workspace_.scores[best].gain) break;
      e_set.count /= 2;
    }
    list_edits(child, population_, parent_a_, edits);
    rewrite_order(child);
    return child.gain;
  }

  Team team_;
  const Population& population_;
  const GenerationPlan& plan_;
  BreedingWorkspace workspace_;
  int parent_a_;
  Pairing pairing_;
};

}  // namespace Atoll::tsp
