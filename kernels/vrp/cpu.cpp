#include "kernels/vrp/annealer.hpp"
#include "kernels/vrp/devices.hpp"

namespace Atoll::vrp {
namespace {

template <bool kTimed>
void anneal_with(const Model& model, const Region& region, const LegTable* tables, const Annealing& annealing,
                 std::uint32_t seed, Outcome& outcome) {
  Workspace<int, kTimed> workspace{};
  Annealer<SerialTeam, int, kTimed>(model, region, tables, seed, workspace).run(annealing, outcome);
}

void anneal(const Model& model, const Region& region, LegTable* tables, bool is_tabulated,
            const Annealing& annealing, std::uint32_t seed, Outcome& outcome) {
  for (int customer = 0; !is_tabulated && customer < region.customers; ++customer)
    tabulate(SerialTeam(), model, region, customer, tables);
  model.is_timed ? anneal_with<true>(model, region, tables, annealing, seed, outcome)
                 : anneal_with<false>(model, region, tables, annealing, seed, outcome);
}

#ifdef __x86_64__
template <class... Arguments>
[[gnu::target("avx2"), gnu::flatten]] void anneal_with_avx2(Arguments&... arguments) {
  anneal(arguments...);
}
#endif

}  // namespace

void anneal_on_cpu(const Model& model, const Region& region, LegTable* tables, bool is_tabulated,
                   const Annealing& annealing, std::uint32_t seed, Outcome& outcome) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return anneal_with_avx2(model, region, tables, is_tabulated, annealing, seed, outcome);
#endif
  anneal(model, region, tables, is_tabulated, annealing, seed, outcome);
}

}  // namespace Atoll::vrp
