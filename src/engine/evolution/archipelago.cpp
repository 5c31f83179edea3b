#include "engine/evolution/archipelago.hpp"

#include <algorithm>

namespace Atoll {
namespace {

// The inverse of block_range.
int part_holding(int item, int count, int parts) {
  return static_cast<int>(((item + std::int64_t{1}) * parts - 1) / count);
}

}  // namespace

Range Archipelago::ranks_of(int island) const {
  if (islands_ < ranks_) return block_range(ranks_, islands_, island);
  const int rank = part_holding(island, islands_, ranks_);
  return {rank, rank + 1};
}

Range Archipelago::held() const {
  if (islands_ >= ranks_) return block_range(islands_, ranks_, rank_);
  const int island = part_holding(rank_, ranks_, islands_);
  return {island, island + 1};
}

Range Archipelago::led() const { return leads(held().begin) ? held() : Range{}; }

std::vector<int> destinations(Topology topology, int islands, const RandomKey& sender) {
  if (islands == 1) return {};
  if (topology == Topology::kRing) return {(sender.island + 1) % islands};
  std::vector<int> order(islands);
  Random({sender.seed, 0, sender.generation}, 0, Purpose::kMigration).permutation(order.data(), islands);
  if (topology == Topology::kRandom) {
    // A new ring each time, so that every island both sends and receives.
    return {order[(std::ranges::find(order, sender.island) - order.begin() + 1) % islands]};
  }
  std::erase(order, sender.island);
  return order;
}

}  // namespace Atoll
