#include "kernels/vrp/annealer.hpp"
#include "kernels/vrp/devices.hpp"

namespace Atoll::vrp {
namespace {

template <bool kTimed>
void anneal_with(const Model& model, const Region& region, const LegTable* tables, const Trial& trial,
                 Outcome& outcome) {
  Board<SerialTeam, int, kTimed> board{};
  RouteState<int, kTimed> copy{};
  MoveScratch<int, kTimed> scratch{};
  Annealer<SerialCrew, int, kTimed>(region, tables, model.is_directed, board,
                                    trial.annealing.width > 1 ? copy : board.state, scratch)
      .run(trial, outcome);
}

void anneal(const Model& model, const Region& region, LegTable* tables, bool is_tabulated, const Trial& trial,
            Outcome& outcome) {
  for (int position = 0; !is_tabulated && position < region.positions(); ++position)
    tabulate(SerialTeam(), model, region, position, tables);
  model.is_timed ? anneal_with<true>(model, region, tables, trial, outcome)
                 : anneal_with<false>(model, region, tables, trial, outcome);
}

#ifdef __x86_64__
template <class... Arguments>
[[gnu::target("avx2"), gnu::flatten]] void anneal_with_avx2(Arguments&... arguments) {
  anneal(arguments...);
}
#endif

}  // namespace

void anneal_on_cpu(const Model& model, const Region& region, LegTable* tables, bool is_tabulated,
                   const Trial& trial, Outcome& outcome) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return anneal_with_avx2(model, region, tables, is_tabulated, trial, outcome);
#endif
  anneal(model, region, tables, is_tabulated, trial, outcome);
}

}  // namespace Atoll::vrp
