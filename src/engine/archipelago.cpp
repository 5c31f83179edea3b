#include "engine/archipelago.hpp"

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

}  // namespace Atoll
