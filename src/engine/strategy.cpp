#include "engine/strategy.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

namespace Atoll {

Individual overall_champion(const Context& context, Strategy& strategy) {
  const Range led = context.archipelago.led();
  std::optional<Individual> best;
  for (int island = led.begin; island < led.end; ++island) {
    Individual candidate = strategy.champion(island);
    if (!best || candidate.cost < best->cost) best = std::move(candidate);
  }
  Individual mine = std::move(best).value_or(Individual{std::numeric_limits<Cost>::max(), {}});
  const std::vector<Cost> costs = context.communicator.all_gather_values(mine.cost);
  const auto holder = static_cast<int>(std::ranges::min_element(costs) - costs.begin());
  return {costs[holder], context.communicator.broadcast(std::move(mine.genome), holder)};
}

}  // namespace Atoll
