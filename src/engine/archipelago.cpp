#include "engine/archipelago.hpp"

namespace Atoll {
namespace {

// The inverse of share_of.
int part_holding(int item, int count, int parts) {
  return static_cast<int>(((item + std::int64_t{1}) * parts - 1) / count);
}

}  // namespace

Share Archipelago::crew(int island) const {
  if (islands_ < ranks_) return share_of(ranks_, islands_, island);
  const int rank = part_holding(island, islands_, ranks_);
  return {rank, rank + 1};
}

Share Archipelago::held() const {
  if (islands_ >= ranks_) return share_of(islands_, ranks_, rank_);
  const int island = part_holding(rank_, ranks_, islands_);
  return {island, island + 1};
}

Share Archipelago::led() const { return leads(held().begin) ? held() : Share{}; }

}  // namespace Atoll
