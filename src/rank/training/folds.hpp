// The main search and those of a cross-validation's folds, or of a front, as one search, so that they share a
// run's stops, migrations and checkpoints.
#pragma once

#include <memory>
#include <vector>

#include "engine/evolution/islands.hpp"

namespace Atoll::rank {

// The first search is the main one: its costs and its answer are the run's. A search rests once all of its
// islands have converged, so each takes the course that it would take alone.
class Folds : public IslandSearch {
 public:
  Folds(const IslandContext& context, std::vector<std::unique_ptr<IslandSearch>> searches);

  double unit() const override { return searches_.front()->unit(); }
  bool may_converge() const override { return searches_.front()->may_converge(); }
  bool initialise(const Interrupted& interrupted) override;
  Advance evolve(std::int64_t generation) override;
  SearchStatus island_status(int island) override;
  // The nth of them holds the nth emigrant of every search.
  std::vector<Individual> emigrants(int island, int count) override;
  void immigrants(int island, const std::vector<Individual>& arrivals) override;
  Individual champion(int island) override { return searches_.front()->champion(island); }
  std::uint64_t island_hash(int island) override { return searches_.front()->island_hash(island); }
  Bytes save_island(int island) override;
  void load_island(int island, ByteView saved) override;

  // Collective. Each search's best().
  std::vector<Individual> champions();

 protected:
  // Whether no search took part in the latest generation.
  bool is_resting() const;
  // Reads what save_island() wrote.
  void load_searches(int island, ByteReader& reader);

 private:
  // Collective.
  void find_active_searches();

  std::vector<std::unique_ptr<IslandSearch>> searches_;
  std::vector<bool> is_active_;  // in the latest generation
};

}  // namespace Atoll::rank
