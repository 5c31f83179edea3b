// Migration between islands. This file decides which island sends to which; the strategy chooses the
// emigrants and the individuals that they replace.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/settings.hpp"
#include "engine/strategy.hpp"
#include "kernels/common/random.hpp"

namespace Atoll {

struct MigrationSettings {
  Topology topology{};
  std::int64_t interval = 0;  // in generations
  int migrants = 0;           // how many each island takes in, and never more than half of it
};

// The islands to which an island offers its emigrants in a generation.
std::vector<int> destinations(Topology topology, int islands, const RandomKey& sender);

// Collective. Each island takes in the best of all that it is offered.
void migrate(const Context& context, Strategy& strategy, const MigrationSettings& settings,
             std::int64_t generation);

}  // namespace Atoll
