// The search of a day, on any number of ranks. Each holds the whole population, which is small, and runs a
// share of every generation's trials in proportion to its workers.
#pragma once

#include "engine/search.hpp"
#include "vrp/rich/population.hpp"
#include "vrp/rich/trials.hpp"

namespace Atoll::vrp::rich {

class DaySearch : public Search {
 public:
  // Collective. The options' schedule must be resolved. The first two arguments must outlive the search.
  DaySearch(const Prepared& prepared, const VrpOptions& options, const StopConditions& stop,
            const Context& context, Solution first);

  double unit() const override;
  bool initialise(const Interrupted& /*interrupted*/) override { return true; }
  Advance advance(std::int64_t generation, double seconds) override;
  bool cut_short() override;
  std::vector<SearchStatus> status() override;
  // Its genome is as to_bytes() gives it.
  Individual best() override;
  std::uint64_t hash() override;
  Bytes save(int part) override;
  void load(int part, Bytes saved) override;

 private:
  // Collective.
  void end_generation(const Plan& plan);
  // What progress is shown and stopped by.
  Cost figure_of(const Solution& solution) const;

  const Prepared& prepared_;
  const VrpOptions& options_;
  StopConditions stop_;
  Context context_;
  Range my_workers_;
  int all_workers_ = 0;
  TrialRunner runner_;
  Population population_;
  bool has_cooled_ = false;

  Generation generation_;
  std::optional<Plan> plan_;  // while that is in progress
  Range trials_left_;
  std::int64_t moves_ = 0;  // of the latest
};

}  // namespace Atoll::vrp::rich
