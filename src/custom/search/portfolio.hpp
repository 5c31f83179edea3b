// The method for one objective, mostly of numbers. Three lanes share the evaluations:
//
// - broad runs of CMA-ES, one at a time, each with more samples than the last, see through ripples;
// - narrow runs try other basins, and polish the best point;
// - a population changes a few parameters of the best points at a time.
//
// While a run waits for its samples the others go on, which is what keeps workers busy.
#pragma once

#include <array>
#include <deque>
#include <list>

#include "custom/search/cma_run.hpp"
#include "custom/search/population.hpp"

namespace Atoll::custom {

class Portfolio : public Method {
 public:
  Portfolio(const Space& space, const Sizes& sizes);

  Point propose(Random& random) override;
  void learn(std::span<const Candidate> candidates, Random& random) override;

 private:
  enum Lane { kBroad, kNarrow, kPopulation, kLanes };

  void begin_turn(Random& random);
  CmaRun* broad_run(Random& random);
  CmaRun* narrow_run(Random& random);

  const Space& space_;
  Sizes sizes_;
  int least_samples_;
  std::array<double, kLanes> proposals_{};

  std::optional<CmaRun> broad_;
  int broad_samples_ = 0;
  std::list<CmaRun> narrow_;
  Population population_;
  Candidate best_;
  bool is_best_polished_ = true;

  // A turn is some proposals in a row from one source: a run, or if that is null the population.
  Lane lane_ = kBroad;
  CmaRun* source_ = nullptr;
  int turn_left_ = 0;
  std::deque<CmaRun*> sources_;  // of the proposals that have not come back
};

}  // namespace Atoll::custom
