// One pair of parents, from first to last: trace their cycles, try the children, and let the best replace A.
//
// One team does all of that, so nothing waits on other pairs and A stays in its cache. Its squads try
// children side by side and keep only their scores; the winner is built again by the whole team.
#pragma once

#include <cmath>

#include "kernels/tsp/eax/adopt.hpp"
#include "kernels/tsp/eax/block2.hpp"
#include "kernels/tsp/eax/merge.hpp"
#include "kernels/tsp/eax/plan.hpp"

namespace Atoll::tsp {

struct Trial {
  double score;  // 0 for a child that is no better than A
  Cost gain;
};

struct BreedingMemory {
  static constexpr int kFastCuts = 96;

  // Parents that are ready for the second stage are far too alike to reach this.
  ATOLL_HD static int most_cycles(int cities) { return kMaxChildren + cities / 8; }

  ATOLL_HD BreedingMemory(Arena& arena, int cities, int squad_count)
      : squads(squad_count),
        trials(arena.take_fast<Trial>(kMaxChildren)),
        fast{arena.take_fast<int>(squads * kFastCuts), arena.take_fast<Cut>(squads * kFastCuts),
             squads * kFastCuts},
        ample{arena.take<int>(cities), arena.take<Cut>(cities), cities},
        reaches(arena.take<Reach>(cities)),
        cycles(arena, cities, most_cycles(cities)),
        contacts(arena, cities, most_cycles(cities)),
        sets(arena.take<int>(2 * squads * most_cycles(cities))) {}

  int squads;
  Trial* trials;
  ChildMemory fast;
  ChildMemory ample;
  Reach* reaches;
  Cycles cycles;
  Contacts contacts;
  int* sets;
};

template <class Team>
class Breeder {
 public:
  ATOLL_HD Breeder(const Team& team, const Population& population, const GenerationPlan& plan,
                   const BreedingMemory& memory, int member, const Mating& mating)
      : team_(team),
        population_(population),
        plan_(plan),
        memory_(memory),
        member_(member),
        mating_(mating) {}

  ATOLL_HD Offspring breed(const EditLists& edits) {
    const Graph& graph = population_.graph;
    Cycles& cycles = memory_.cycles;
    trace(team_, cycles, population_.links_of(member_), population_.links_of(mating_.partner), graph.cities,
          plan_.blocks ? BreedingMemory::most_cycles(graph.cities) : plan_.children,
          Random(plan_.random_key, member_, Purpose::kTracing));
    const int children = std::min(cycles.count, plan_.children);
    if (children == 0) return {};
    find_reaches(team_, graph, population_.layout_of(member_), memory_.reaches);
    if (plan_.blocks) memory_.contacts.find(team_, graph, population_.layout_of(member_), cycles);

    team_.share_out(children,
                    [&](auto squad, int seat, int index) { try_child(squad, seat, memory_.squads, index); });
    for (int index = 0; index < children && memory_.squads > 1; ++index) {
      if (memory_.trials[index].score == kNoRoom) try_child(team_, 0, 1, index);
    }
    return {adopt_winners(children, edits), cycles.differing, children};
  }

 private:
  static constexpr double kNoRoom = -1;
  // Stands in for a loss of entropy that is not positive, and puts such children first.
  static constexpr double kMinLoss = 1e-3;

  // The squad is one of `seats` that share the memory.
  template <class Squad>
  ATOLL_HD void try_child(const Squad& squad, int seat, int seats, int index) const {
    Child<Squad> child(squad, population_.graph, population_.layout_of(member_));
    Trial trial{0, 0};
    if (!assemble(child, choose(squad, seat, index), seat, seats)) {
      trial.score = kNoRoom;
    } else if (Merger<Squad>(child, memory_.reaches).merge_all() && !clones_partner(child)) {
      const auto loss = static_cast<double>(entropy_loss(child, population_));
      trial = {static_cast<double>(child.gain) / std::max(loss, double{kMinLoss}), child.gain};
    }
    squad.sync();
    if (squad.leads()) memory_.trials[index] = trial;
    squad.sync();
  }

  template <class Squad>
  ATOLL_HD CycleSet choose(const Squad& squad, int seat, int index) const {
    int* const set = memory_.sets + 2 * seat * memory_.cycles.count;
    if (plan_.blocks) {
      return BlockSearch<Squad>(squad, memory_.cycles, memory_.contacts, set)
          .grow(
              second_of(memory_.contacts.by_size[index]),
              Random(plan_.random_key, std::int64_t{member_} * kMaxChildren + index, Purpose::kCycleChoice));
    }
    if (squad.leads()) set[0] = index;
    squad.sync();
    return {set, 1};
  }

  template <class Squad>
  ATOLL_HD bool assemble(Child<Squad>& child, CycleSet set, int seat, int seats) const {
    for (int attempt = 0; attempt < 2; ++attempt) {
      if (child.assemble((attempt == 0 ? memory_.fast : memory_.ample).part(seat, seats), memory_.cycles,
                         set))
        return true;
    }
    return false;
  }

  template <class Squad>
  ATOLL_HD bool clones_partner(const Child<Squad>& child) const {
    return plan_.blocks && child.gain == mating_.lead && 2 * child.exchanged >= memory_.cycles.differing;
  }

  // Cycles are disjoint, so the best few can be applied together. That saves most generations. Should they
  // gain less than the best alone, half as many are tried. Returns the gain.
  ATOLL_HD Cost adopt_winners(int children, const EditLists& edits) const {
    int* const winners = memory_.sets;
    const Trial* const trials = memory_.trials;
    int improving = 0;
    for (int index = team_.lane(); index < children; index += team_.size()) {
      if (trials[index].score == 0) continue;
      int rank = 0;
      for (int other = 0; other < children; ++other) {
        rank += trials[other].score > trials[index].score ||
                (trials[other].score == trials[index].score && other < index);
      }
      winners[rank] = index;
      ++improving;
    }
    improving = team_sum(team_, improving);
    if (improving == 0) return 0;

    const int best = winners[0];
    const int together = std::max(1, static_cast<int>(std::ceil(improving * plan_.adoption)));
    CycleSet set = plan_.blocks ? choose(team_, 0, best) : CycleSet{winners, together};
    Child<Team> child(team_, population_.graph, population_.layout_of(member_));
    for (;; set.count /= 2) {
      assemble(child, set, 0, 1);
      if (Merger<Team>(child, memory_.reaches).merge_all() && child.gain >= trials[best].gain) break;
    }
    list_edits(child, population_, member_, edits);
    lay_out(child, memory_.cycles.path);
    return child.gain;
  }

  Team team_;
  const Population& population_;
  const GenerationPlan& plan_;
  BreedingMemory memory_;
  int member_;
  Mating mating_;
};

}  // namespace Atoll::tsp
