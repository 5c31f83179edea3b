// EAX on the whole tour, and what may follow it. If the search is to outlast its convergence, has a schedule
// of passes, or was made small to fit its budget, Regions takes over the best tour once all islands have
// converged.
#pragma once

#include <memory>
#include <optional>

#include "tsp/eax/eax.hpp"
#include "tsp/regions/regions.hpp"

namespace Atoll::tsp {

class Restarts : public Search {
 public:
  // The spec must outlive the search. Collective.
  Restarts(const IslandContext& context, const TourSpec& spec, EaxSettings first, RegionsSettings later,
           bool is_undersized);

  double unit() const override { return regions_.unit(); }
  int parts() const override { return eax_ ? eax_->parts() : regions_.parts(); }
  bool initialise(const Interrupted& interrupted) override { return active().initialise(interrupted); }
  Advance advance(std::int64_t generation, double seconds) override;
  bool cut_short() override { return active().cut_short(); }
  std::vector<SearchStatus> status() override;
  Individual best() override { return active().best(); }
  std::uint64_t hash() override;
  Bytes save(int part) override { return active().save(part); }
  void load(int part, Bytes saved) override;

 private:
  Search& active() { return eax_ ? static_cast<Search&>(*eax_) : regions_; }
  // Collective.
  void hand_over_if_converged();

  IslandContext context_;
  bool hands_over_;
  std::unique_ptr<Eax> eax_;                // until it has handed over
  std::optional<std::uint64_t> last_hash_;  // its hash when it did
  Regions regions_;
};

}  // namespace Atoll::tsp
