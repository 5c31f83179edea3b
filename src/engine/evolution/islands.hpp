// A search whose population lives on islands, which ranks hold and migrants travel between.
#pragma once

#include "engine/evolution/archipelago.hpp"
#include "engine/search.hpp"

namespace Atoll {

struct IslandContext : Context {
  Archipelago archipelago;
  MigrationSettings migration = {};
};

// Resolves islands.count to one for each worker, and ga.population to `per_worker` for each.
void resolve_islands(CommonOptions& options, const Placement& placement, int per_worker);

// Those two must be resolved. Throws OptionError if they do not fit each other.
IslandContext on_islands(const Context& context, const CommonOptions& options);

// Each island is a part of the search.
class IslandSearch : public Search {
 public:
  explicit IslandSearch(const IslandContext& context) : context_(context) {}

  int parts() const final { return context_.archipelago.islands(); }
  Advance advance(std::int64_t generation, double seconds) final;
  std::vector<SearchStatus> status() final;
  // Of equally good champions, that of the lowest island.
  Individual best() final;
  std::uint64_t hash() final;
  Bytes save(int island) final;
  void load(int island, Bytes saved) final;

  // Collective. As advance(), without migration.
  virtual Advance evolve(std::int64_t generation) = 0;
  // Collective. Each island takes in the best of all the emigrants that it is offered.
  void migrate(std::int64_t generation);

  // These are called on the rank that leads the island.
  virtual SearchStatus island_status(int island) = 0;
  virtual std::vector<Individual> emigrants(int island, int count) = 0;
  // The island's answer to the problem.
  virtual Individual champion(int island) { return emigrants(island, 1).front(); }
  virtual std::uint64_t island_hash(int island) = 0;
  virtual Bytes save_island(int island) = 0;

  // These are called on every rank that holds the island.
  virtual void immigrants(int island, const std::vector<Individual>& arrivals) = 0;
  virtual void load_island(int island, ByteView saved) = 0;

 protected:
  const IslandContext context_;

 private:
  Range led() const { return context_.archipelago.led(); }
};

}  // namespace Atoll
