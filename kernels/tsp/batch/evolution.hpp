// One team evolves a whole run: it pairs, breeds, applies the edits and tests for convergence, with no help
// from the host. The steps are those of Eax and Island in src/tsp/eax, so both find the same tour.
#pragma once

#include <new>
#include <type_traits>

#include "kernels/tsp/batch/run.hpp"
#include "kernels/tsp/eax/breeder.hpp"
#include "kernels/tsp/eax/generation.hpp"
#include "kernels/tsp/eax/tour_initialiser.hpp"

namespace Atoll::tsp {

// What all lanes of a run read, and only the leader or an atomic addition writes.
struct RunState {
  Population population;
  GenerationPlan plan;
  EditLists edits;
  int neighbour_edits;
  int frequency_edits;
};

// The memory of a run. The arrays that are read most often come first, and so get the shared memory.
struct RunWorkspace {
  ATOLL_HD RunWorkspace(Arena& arena, int cities, int size)
      : genes(static_cast<std::size_t>(cities) * size),
        state(arena.allocate_shared<RunState>(1)),
        ring(arena.allocate_shared<int>(size)),
        edge_frequencies(arena.allocate_shared<int>(cities * kCountersPerCity)),
        costs(cities <= kMaxTabulatedCities ? arena.allocate<Cost>(cities * cities) : nullptr),
        lengths(arena.allocate<Cost>(size)),
        pairings(arena.allocate<Pairing>(size)),
        results(arena.allocate<PairResult>(size)),
        neighbours(arena.allocate<Neighbours>(genes)),
        array_tours{arena.allocate<int>(genes), arena.allocate<int>(genes), arena.allocate<Cost>(genes),
                    arena.allocate<int>(static_cast<std::size_t>(count_stretches(cities)) * size)},
        neighbour_edits(arena.allocate<NeighbourEdit>(max_neighbour_edits(cities) * size)),
        frequency_edits(arena.allocate<FrequencyEdit>(max_frequency_edits(cities) * size)) {}

  std::size_t genes;  // cities times individuals
  RunState* state;
  int* ring;
  int* edge_frequencies;
  Cost* costs;  // see Graph
  Cost* lengths;
  Pairing* pairings;
  PairResult* results;
  Neighbours* neighbours;
  ArrayTour array_tours;
  NeighbourEdit* neighbour_edits;
  FrequencyEdit* frequency_edits;
};

// The bytes that an arena takes for a RunWorkspace, and for a subteam's workspace.
struct ArenaSize {
  std::size_t global = 0;
  std::size_t shared = 0;
};

inline ArenaSize run_arena_size(const RunSpec& run, std::size_t shared_capacity) {
  Arena counter(nullptr, nullptr, shared_capacity);
  static_cast<void>(RunWorkspace(counter, run.graph.cities, run.population));
  return {counter.global_bytes(), counter.shared_bytes()};
}

inline ArenaSize subteam_arena_size(const RunSpec& run, std::size_t shared_capacity) {
  Arena initialising(nullptr, nullptr, shared_capacity);
  Arena breeding = initialising;
  static_cast<void>(TwoOptWorkspace(initialising, run.graph.cities));
  breeding.allocate_shared<BreedingWorkspace>(1);
  static_cast<void>(BreedingWorkspace(breeding, run.graph.cities, /*subteam_count=*/1));
  return {std::max(initialising.global_bytes(), breeding.global_bytes()),
          std::max(initialising.shared_bytes(), breeding.shared_bytes())};
}

// A subteam's workspace lies in its own arena, since its many pointers would crowd the registers. The subteam
// must synchronise before it reads them.
ATOLL_HD const BreedingWorkspace& place_workspace(Arena arena, int cities, bool is_subteam_leader) {
  BreedingWorkspace* const workspace = arena.allocate_shared<BreedingWorkspace>(1);
  if (is_subteam_leader) new (workspace) BreedingWorkspace(arena, cities, /*subteam_count=*/1);
  return *workspace;
}

template <class Subteam>
ATOLL_HD Cost make_individual(Subteam subteam, Arena arena, const Population& population, std::uint64_t seed,
                              int individual) {
  const TwoOptWorkspace workspace(arena, population.graph.cities);
  TourInitialiser<Subteam> initialiser(subteam, population.graph, workspace, population.size,
                                       /*cancel=*/nullptr);
  const int* const tour = initialiser.make_tour(Random({seed}, individual, Purpose::kInitial));
  return population.set_tour(subteam, individual, tour);
}

// What every lane keeps from one generation to the next.
struct RunHistory {
  Stage stage;
  RunProgress progress;
  std::int64_t evaluations = 0;
  bool has_immigrant = false;
};

// All members are collective.
template <class Team>
class Evolution {
 public:
  ATOLL_HD Evolution(const Team& team, const RunSpec& run, Arena run_arena, const RunHistory& history = {})
      : team_(team), run_(run), workspace_(run_arena, run.graph.cities, run.population), history_(history) {}

  // Takes all the steps below, and writes the best tour to `order`. Each subteam makes an individual or
  // breeds a pair at a time. `subteam_arena` is that of the calling lane's subteam.
  ATOLL_HD RunStatistics run(const Arena& subteam_arena, const CancelFlag& cancel, int* order) {
    if (is_cancelled(cancel)) return {};
    clear();
    team_.for_each_task(run_.population, [&](auto subteam, int /*subteam_index*/, int individual) {
      if (is_abandoned(cancel)) return;
      const Cost length = make_individual(subteam, subteam_arena, population(), run_.seed, individual);
      if (subteam.is_leader()) workspace_.lengths[individual] = length;
    });
    if (is_abandoned(cancel)) return {};
    finish_initialisation();
    const BreedingWorkspace& breeding =
        place_workspace(subteam_arena, run_.graph.cities, team_.lane() % kWarpSize == 0);
    while (!is_over()) {
      if (is_cancelled(cancel)) return {};
      pair_parents();
      team_.for_each_task(run_.population, [&](auto subteam, int /*subteam_index*/, int parent_a) {
        if (is_abandoned(cancel)) return;
        const RunState& state = *workspace_.state;
        Breeder<decltype(subteam)> breeder(subteam, state.population, state.plan, breeding, parent_a,
                                           workspace_.pairings[parent_a]);
        const PairResult result = breeder.breed_undivided(state.edits);
        if (subteam.is_leader()) workspace_.results[parent_a] = result;
      });
      if (is_abandoned(cancel)) return {};
      finish_generation();
    }
    return finish(order);
  }

  // Makes an empty population. Whoever makes its individuals writes their lengths to the workspace.
  ATOLL_HD void clear() const {
    RunState& state = *workspace_.state;
    if (team_.is_leader()) {
      state.population = {
          run_.graph,        run_.population,
          /*first_owned=*/0, run_.population,       workspace_.neighbours, workspace_.edge_frequencies,
          run_.entropy,      workspace_.array_tours};
      state.population.graph.costs = workspace_.costs;
      state.edits = {{workspace_.neighbour_edits, &state.neighbour_edits},
                     {workspace_.frequency_edits, &state.frequency_edits}};
    }
    const int cities = run_.graph.cities;
    for (int i = team_.lane(); workspace_.costs != nullptr && i < cities * cities; i += team_.size())
      workspace_.costs[i] = run_.graph.metric(i / cities, i % cities);
    for (std::size_t i = team_.lane(); i < workspace_.genes; i += team_.size()) workspace_.neighbours[i] = {};
    for (int i = team_.lane(); i < run_.graph.cities * kCountersPerCity; i += team_.size()) {
      workspace_.edge_frequencies[i] = 0;
    }
  }

  ATOLL_HD void finish_initialisation() {
    if (run_.warm_start != nullptr) replace_first(run_.warm_start);
    history_ = {{}, RunProgress(run_.limits, min_length(0)), run_.population};
  }

  ATOLL_HD bool is_over() const { return history_.progress.is_at_limit() || has_converged(); }

  // Whoever breeds the pairs writes their results to the workspace.
  ATOLL_HD void pair_parents() const {
    const RandomKey random_key{run_.seed, 0, history_.progress.next_generation()};
    RunState& state = *workspace_.state;
    if (team_.is_leader()) {
      state.plan =
          plan_generation(random_key, history_.stage, run_.graph.cities, run_.children, run_.adoption);
      state.neighbour_edits = 0;
      state.frequency_edits = 0;
    }
    pair_in_ring(team_, random_key, run_.population, workspace_.lengths, workspace_.ring,
                 workspace_.pairings);
  }

  ATOLL_HD void finish_generation() {
    apply_edits();
    GenerationTally tally;
    for (int individual = team_.lane(); individual < run_.population; individual += team_.size()) {
      workspace_.lengths[individual] -= workspace_.results[individual].gain;
      tally.add(workspace_.results[individual]);
    }
    tally = team_sum(team_, tally);
    history_.evaluations += tally.children;
    history_.stage.record_generation(min_length(Stage::kFirstFollowed), tally);
    if (run_.immigrant != nullptr && !history_.has_immigrant &&
        history_.stage.admits_immigrant([&] { return has_converged(); })) {
      replace_first(run_.immigrant);
      history_.has_immigrant = true;
    }
    history_.progress.record_generation(min_length(0));
  }

  // Writes the best tour to `order`.
  ATOLL_HD RunStatistics finish(int* order) const { return {copy_best(order), history_.evaluations, true}; }

  ATOLL_HD const RunHistory& history() const { return history_; }

 private:
  ATOLL_HD const Population& population() const { return workspace_.state->population; }

  ATOLL_HD bool is_cancelled(const CancelFlag& cancel) const {
    return team_.broadcast(int{team_.is_leader() && cancel.is_set()}) != 0;
  }

  // One thread may take seconds for a generation, so it also looks between its tasks. A block is much
  // quicker, and would have to read the flag over the bus.
  static ATOLL_HD bool is_abandoned(const CancelFlag& cancel) {
    return std::is_same_v<Team, SerialTeam> && cancel.is_set();
  }

  ATOLL_HD void replace_first(const int* order) const {
    const Cost length = population().set_tour(team_, 0, order);
    if (team_.is_leader()) workspace_.lengths[0] = length;
    team_.sync();
  }

  ATOLL_HD void apply_edits() const {
    const RunState& state = *workspace_.state;
    for (int i = team_.lane(); i < state.neighbour_edits; i += team_.size()) {
      const NeighbourEdit& edit = workspace_.neighbour_edits[i];
      edit.target(population()) = edit.neighbours;
    }
    for (int i = team_.lane(); i < state.frequency_edits; i += team_.size()) {
      const FrequencyEdit edit = workspace_.frequency_edits[i];
      team_.atomic_add(workspace_.edge_frequencies[edit.counter()], edit.change());
    }
  }

  ATOLL_HD bool has_converged() const {
    return history_.stage.has_converged([&] { return are_all_equally_long(); },
                                        [&] { return are_first_two_same(); });
  }

  ATOLL_HD bool are_all_equally_long() const {
    const Cost best = min_length(0);
    const auto is_longer = [&](int individual) { return workspace_.lengths[individual] != best; };
    return first_where(run_.population, is_longer) == run_.population;
  }

  ATOLL_HD bool are_first_two_same() const {
    const auto differs = [&](int position) {
      return population().array_tour_of(0).order[position] != population().array_tour_of(1).order[position];
    };
    return first_where(run_.graph.cities, differs) == run_.graph.cities;
  }

  ATOLL_HD Cost copy_best(int* order) const {
    const Cost length = min_length(0);
    const int best = first_where(run_.population,
                                 [&](int individual) { return workspace_.lengths[individual] == length; });
    const int* const best_order = population().array_tour_of(best).order;
    for (int i = team_.lane(); i < run_.graph.cities; i += team_.size()) order[i] = best_order[i];
    return length;
  }

  // Over the individuals from `first` on.
  ATOLL_HD Cost min_length(int first) const {
    Cost best = kForbidden;
    for (int i = first + team_.lane(); i < run_.population; i += team_.size()) {
      best = workspace_.lengths[i] < best ? workspace_.lengths[i] : best;
    }
    return team_min(team_, best);
  }

  // The lowest number below `count` that satisfies the predicate, or else `count`.
  template <class Predicate>
  ATOLL_HD int first_where(int count, Predicate predicate) const {
    int index = team_.lane();
    while (index < count && !predicate(index)) index += team_.size();
    return team_min(team_, index < count ? index : count);
  }

  Team team_;
  const RunSpec& run_;
  RunWorkspace workspace_;
  RunHistory history_;
};

}  // namespace Atoll::tsp
