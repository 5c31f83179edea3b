// Who sends to whom. Who leaves and who is replaced are the strategy's choices.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/strategy.hpp"
#include "kernels/common/random.hpp"

namespace Atoll {

enum class Topology { kRing, kFull, kRandom };

struct MigrationSettings {
  Topology topology = Topology::kRing;
  std::int64_t interval = 50;
  int migrants = 2;  // how many each island takes in, and never more than half of it
};

// The islands to which an island offers its emigrants in a generation.
std::vector<int> destinations(Topology topology, int islands, const RandomKey& sender);

// Collective. Each island takes in the best of all that it is offered.
void migrate(const Context& context, Strategy& strategy, const MigrationSettings& settings,
             std::int64_t generation);

}  // namespace Atoll
