// EAX for one pair of parents: trace their AB-cycles, score the children, and give A the changes of the best.
//
// One team does all of it, so no pair waits for another and A stays in the team's cache. The subteams build
// children side by side and keep only their scores. The whole team then builds the chosen ones again, as one.
#pragma once

#include <cmath>

#include "kernels/tsp/eax/breeding_workspace.hpp"
#include "kernels/tsp/eax/centres.hpp"
#include "kernels/tsp/eax/entropy.hpp"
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
        cycles_(workspace.cycles),
        parent_a_(parent_a),
        pairing_(pairing),
        random_word_(Random(plan.random_key, parent_a, Purpose::kTracing).bits()) {}

  // Changes A's ArrayTour at once, and appends the rest of its changes to `edits`. Collective.
  ATOLL_HD PairResult breed(const EditLists& edits) {
    PairResult result = prepare();
    if (result.children == 0) return result;
    team_.for_each_task(result.children, [&](auto subteam, int subteam_index, int index) {
      Child<decltype(subteam)> child(subteam, population_.graph, tour_a());
      const ESet e_set = choose_e_set(subteam, subteam_index, index);
      if (build(child, e_set, subteam_index, workspace_.subteams)) record(child, e_set, index);
    });
    for (int adopted = rank(result); adopted > 0; adopted /= 2) {
      Child<Team> child(team_, population_.graph, tour_a());
      if (build(child, e_set_of_best(adopted), 0, 1) && replace_parent(child, edits, result)) break;
    }
    return result;
  }

  // The same for a team without subteams. One loop builds all children, so that a GPU holds that code only
  // once.
  ATOLL_HD PairResult breed_undivided(const EditLists& edits) {
    PairResult result = prepare();
    int adopted = 0;
    ATOLL_NO_UNROLL
    for (int index = 0; result.children > 0; ++index) {
      const bool is_trial = index < result.children;
      if (!is_trial) adopted = index == result.children ? rank(result) : adopted / 2;
      if (!is_trial && adopted == 0) break;
      Child<Team> child(team_, population_.graph, tour_a());
      const ESet e_set = is_trial ? choose_e_set(team_, 0, index) : e_set_of_best(adopted);
      if (!build(child, e_set, 0, 1)) continue;
      if (is_trial) {
        record(child, e_set, index);
      } else if (replace_parent(child, edits, result)) {
        break;
      }
    }
    return result;
  }

 private:
  // Stands in for an entropy loss that is not positive. Real losses are integers, so such children rank
  // first.
  static constexpr double kMinLoss = 1e-3;

  ATOLL_HD ArrayTour tour_a() const { return population_.array_tour_of(parent_a_); }

  // Traces the cycles, and says how many children there will be.
  ATOLL_HD PairResult prepare() {
    const DifferenceGraph difference(population_.neighbours_of(parent_a_),
                                     population_.neighbours_of(pairing_.parent_b));
    Tracer<Team>(team_, difference, population_.graph.cities, workspace_.tracing, cycles_)
        .trace(random_word_);
    if (cycles_.count == 0) return {};
    const int children = choose_centres();
    workspace_.clear_subtour_bits(team_);
    workspace_.ranking.clear(team_, cycles_.count, children);
    team_.sync();
    return {0, cycles_.differing_edges, children};
  }

  ATOLL_HD int choose_centres() const {
    const Graph& graph = population_.graph;
    if (!plan_.block2)
      return choose_single_cycles(team_, graph, cycles_, plan_, random_word_, workspace_.e_sets,
                                  workspace_.centres);
    workspace_.contacts.find(team_, graph, tour_a(), cycles_);
    for (int at = team_.lane(); at < workspace_.subteams * Block2Scratch::size(cycles_.count);
         at += team_.size())
      workspace_.searches[at] = 0;
    return choose_longest_cycles(team_, cycles_, workspace_.contacts, plan_, workspace_.centres);
  }

  // The single strategy takes the child's centre alone, and block2 searches round it.
  template <class Subteam>
  ATOLL_HD ESet choose_e_set(const Subteam& subteam, int subteam_index, int index) const {
    if (!plan_.block2) return {workspace_.centres + index, 1};
    const Block2Scratch scratch(workspace_.searches + subteam_index * Block2Scratch::size(cycles_.count),
                                cycles_.count);
    const int centre = workspace_.centres[index];
    return Block2Search<Subteam>(subteam, cycles_, workspace_.contacts, scratch, plan_.max_cycle_edges)
        .run(centre, bits_for(centre, random_word_), workspace_.e_sets + subteam_index * cycles_.count);
  }

  // Makes a child in one of `parts` parts of the workspace, and returns whether it is a tour that is shorter
  // than A.
  template <class Subteam>
  ATOLL_HD bool build(Child<Subteam>& child, ESet e_set, int part, int parts) const {
    // The loop keeps the kernel to one inlined copy.
    ATOLL_NO_UNROLL
    for (int attempt = 0;
         !child.apply_e_set(workspace_.child_storage(part, parts, attempt == 0), cycles_, e_set); ++attempt) {
      if (attempt > 0) return false;
    }
    return SubtourMerger<Subteam>(child, workspace_.merge_storage(part)).merge_all();
  }

  // Scores a child that improves on A.
  template <class Subteam>
  ATOLL_HD void record(const Child<Subteam>& child, ESet e_set, int index) const {
    // A child of stage 2 is taken for a copy of B if it is as long as B, and its E-set holds at least half of
    // the edges in which the parents differ.
    if (plan_.block2 && child.gain == pairing_.length_difference &&
        2 * child.e_set_edges >= cycles_.differing_edges)
      return;
    const double loss = std::max(static_cast<double>(entropy_loss(child, population_)), double{kMinLoss});
    workspace_.ranking.record(child.team, index, e_set, child.gain,
                              static_cast<float>(static_cast<double>(child.gain) / loss));
  }

  // Returns how many of the best children to adopt together, which saves most generations. That number is
  // halved until they gain as much as the best child, which that child alone does.
  ATOLL_HD int rank(PairResult& result) const {
    team_.sync();
    result.improving = workspace_.ranking.rank(team_, cycles_.count, result.children, workspace_.e_sets);
    return std::max(std::min(result.improving, 1),
                    static_cast<int>(std::ceil(result.improving * plan_.adoption)));
  }

  ATOLL_HD ESet e_set_of_best(int children) const {
    return workspace_.ranking.e_set_of_best(team_, cycles_.count, children, workspace_.e_sets);
  }

  // Returns false, and changes nothing, if the child gains less than the best one alone.
  ATOLL_HD bool replace_parent(const Child<Team>& child, const EditLists& edits, PairResult& result) const {
    if (child.gain < workspace_.ranking.gain_of_best()) return false;
    list_edits(child, population_, parent_a_, edits);
    rewrite_order(child);
    find_outposts(team_, population_.graph, tour_a());
    result.gain = child.gain;
    return true;
  }

  Team team_;
  const Population& population_;
  const GenerationPlan& plan_;
  const BreedingWorkspace& workspace_;
  AbCycles cycles_;
  int parent_a_;
  Pairing pairing_;
  std::uint32_t random_word_;  // the source of all the pair's choices
};

}  // namespace Atoll::tsp
