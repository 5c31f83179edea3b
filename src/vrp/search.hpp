// The memetic search of one instance, on any number of ranks. Each holds a block of the members, in
// proportion to its workers; a member that lies across ranks is held by each of them, and they share its
// trials. In each generation donors migrate to the ranks that graft from them, and the best member to all.
#pragma once

#include "engine/search.hpp"
#include "vrp/population.hpp"
#include "vrp/trials.hpp"

namespace Atoll::vrp {

class MemeticSearch : public Search {
 public:
  // Collective. The options' schedule must be resolved. The first two arguments must outlive the search.
  MemeticSearch(const Prepared& prepared, const VrpOptions& options, const StopConditions& stop,
                const Context& context, Solution first);

  double unit() const override { return 1 / prepared_.legs().scale; }
  bool initialise(const Interrupted& /*interrupted*/) override { return true; }
  Advance advance(std::int64_t generation, double seconds) override;
  bool cut_short() override;
  std::vector<SearchStatus> status() override;
  // Its genome is as to_bytes() gives it. It may have more routes than there are vehicles.
  Individual best() override;
  std::uint64_t hash() override;
  Bytes save(int part) override;
  void load(int part, Bytes saved) override;

 private:
  // A rank's part of a member's trials, which is empty if it does not hold the member.
  Share share_of(int member, int rank) const;
  bool holds(int member, int rank) const;
  // Whether this is the first rank that holds it.
  bool answers_for(int member) const;

  // These are collective.
  void begin_generation(const Plan& plan);
  void end_generation(const Plan& plan);
  // Returns the index of the best member.
  int take_stock(std::int64_t moves);
  // Makes each member current on the ranks that want it.
  void migrate(const std::function<bool(int member, int rank)>& is_wanted);
  void migrate_all();

  Cost reported_cost() const;

  const Prepared& prepared_;
  const VrpOptions& options_;
  StopConditions stop_;
  Context context_;
  std::vector<int> workers_before_;  // by rank, and then all of them
  TrialRunner runner_;
  Population population_;
  bool has_cooled_ = false;

  Generation generation_;
  std::optional<Plan> plan_;  // while that is in progress
  SearchStatus latest_;
};

}  // namespace Atoll::vrp
