// Several searches as one strategy, so that they share a run's stops, migrations and checkpoints. The folds
// of a cross-validation run beside the main search in this way.
#pragma once

#include <memory>
#include <vector>

#include "engine/strategy.hpp"

namespace Atoll {

// The first search is the main one: its costs and its answer are the run's. A search rests once all of its
// islands have converged, so each takes the course that it would take alone.
class Lockstep : public Strategy {
 public:
  Lockstep(const Context& context, std::vector<std::unique_ptr<Strategy>> searches);

  double unit() const override { return searches_.front()->unit(); }
  bool initialise(const Interrupted& interrupted) override;
  void step(std::int64_t generation) override;
  IslandStatistics report(int island) override;
  // The nth of them holds the nth emigrant of every search.
  std::vector<Individual> emigrants(int island, int count) override;
  void immigrants(int island, const std::vector<Individual>& arrivals) override;
  Individual champion(int island) override { return searches_.front()->champion(island); }
  std::uint64_t hash(int island) override { return searches_.front()->hash(island); }
  Bytes save(int island) override;
  void load(int island, ByteView saved) override;

  // Collective. Each search's overall_champion().
  std::vector<Individual> champions();

 private:
  // Collective.
  void find_active_searches();

  const Context& context_;
  std::vector<std::unique_ptr<Strategy>> searches_;
  std::vector<bool> is_active_;  // in the latest generation
};

}  // namespace Atoll
