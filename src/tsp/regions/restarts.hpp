// EAX on the whole tour, and what may follow it. If the search is to outlast its convergence, has a schedule
// of passes, or was made small to fit its budget, Regions takes over the best tour once all islands have
// converged.
#pragma once

#include <map>
#include <memory>

#include "tsp/eax/strategy.hpp"
#include "tsp/regions/strategy.hpp"

namespace Atoll::tsp {

class Restarts : public Strategy {
 public:
  // The context and the route must outlive the strategy. Collective.
  Restarts(const Context& context, const Route& route, EaxSettings first, RegionsSettings later,
           bool is_undersized);

  double unit() const override { return regions_.unit(); }
  bool initialise(const Interrupted& interrupted) override { return active().initialise(interrupted); }
  void step(std::int64_t generation) override { advance_to_the_end(generation); }
  Advance advance(std::int64_t generation, double seconds) override;
  bool cut_short() override { return active().cut_short(); }

  IslandStatistics report(int island) override;
  std::vector<Individual> emigrants(int island, int count) override {
    return active().emigrants(island, count);
  }
  Individual champion(int island) override { return active().champion(island); }
  std::uint64_t hash(int island) override;
  Bytes save(int island) override { return active().save(island); }
  void immigrants(int island, const std::vector<Individual>& arrivals) override {
    active().immigrants(island, arrivals);
  }
  void load(int island, ByteView saved) override;

 private:
  Strategy& active() { return eax_ ? static_cast<Strategy&>(*eax_) : regions_; }
  // Collective.
  void hand_over_if_converged();

  const Context& context_;
  bool hands_over_;
  std::unique_ptr<Eax> eax_;                  // until it has handed over
  std::map<int, std::uint64_t> last_hashes_;  // of its islands, when it did
  Regions regions_;
};

}  // namespace Atoll::tsp
