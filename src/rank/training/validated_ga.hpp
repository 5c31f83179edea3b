// The generational GA with model selection and early stopping on validation queries.
//
// The fittest individual overfits the training queries. Each island therefore keeps a running average of its
// elite, which has less variance, and scores it on the validation queries at intervals. The island's answer
// is the average that has done best there.
#pragma once

#include <memory>
#include <vector>

#include "engine/evolution/early_stopping.hpp"
#include "engine/evolution/generational.hpp"
#include "rank/scoring/scorer.hpp"
#include "rank/training/weights_problem.hpp"

namespace Atoll::rank {

class ValidatedGa : public Generational {
 public:
  ValidatedGa(const IslandContext& context, WeightsProblem& problem, const BreedingSettings& breeding,
              std::unique_ptr<Scorer> validator, const EarlyStopping& early_stopping);

  bool may_converge() const override { return early_stopping_.patience > 0; }
  bool initialise(const Interrupted& interrupted) override;
  Advance evolve(std::int64_t generation) override;
  SearchStatus island_status(int island) override;
  // Its cost is that on the validation queries.
  Individual champion(int island) override;
  Bytes save_island(int island) override;
  void load_island(int island, ByteView saved) override;

 private:
  struct IslandState {
    std::vector<float> average;
    std::vector<float> best_average;
    ValidationRecord record;  // whose best cost is that of best_average
  };

  IslandState& state_of(int island) { return states_[island - led_.begin]; }
  void update_average(int island, std::int64_t generation);
  void validate(std::int64_t generation);

  Range led_;

  const WeightsProblem& weights_problem_;
  std::size_t stride_;
  std::unique_ptr<Scorer> validator_;
  EarlyStopping early_stopping_;
  std::vector<IslandState> states_;
};

}  // namespace Atoll::rank
