// Which ranks hold which islands, how large each island is, and which sends migrants to which.
#pragma once

#include <cstdint>
#include <vector>

#include "cluster/threads.hpp"
#include "engine/options.hpp"
#include "kernels/common/random.hpp"

namespace Atoll {

class Archipelago {
 public:
  Archipelago(int islands, int population, int ranks, int rank)
      : islands_(islands), population_(population), ranks_(ranks), rank_(rank) {}

  int islands() const { return islands_; }
  int population() const { return population_; }
  int size_of(int island) const { return block_range(population_, islands_, island).size(); }

  // The ranks that hold an island: one, unless ranks outnumber islands.
  Range ranks_of(int island) const;
  // The one of them that reports, saves and sends migrants for the island.
  int leader(int island) const { return ranks_of(island).begin; }
  bool leads(int island) const { return leader(island) == rank_; }

  // The islands that this rank holds (at least one), and those of them that it leads.
  Range held() const;
  Range led() const;

 private:
  int islands_;
  int population_;
  int ranks_;
  int rank_;
};

struct MigrationSettings {
  Topology topology{};
  std::int64_t interval = 0;  // in generations
  int migrants = 0;           // how many each island takes in, and never more than half of it
};

// The islands to which an island offers its emigrants in a generation.
std::vector<int> destinations(Topology topology, int islands, const RandomKey& sender);

}  // namespace Atoll
