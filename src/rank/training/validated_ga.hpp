// The generational GA with an eye on unseen queries.
//
// The fittest individual owes much of its lead to luck on the training queries. Each island therefore keeps a
// running average of its elite, in which that luck cancels, and tries it on the validation queries. The best
// average so far is the island's answer.
#pragma once

#include <memory>
#include <vector>

#include "engine/generational.hpp"
#include "rank/scoring/scorer.hpp"
#include "rank/training/weights_problem.hpp"

namespace Atoll::rank {

struct Validation {
  std::int64_t patience = 0;  // generations without progress after which an island has converged; 0 for never
  Cost least_progress = 1;
};

class ValidatedGa : public Generational {
 public:
  ValidatedGa(const Context& context, WeightsProblem& problem, const BreedingSettings& breeding,
              std::unique_ptr<Scorer> validator, const Validation& validation);

  bool initialise(const Interrupted& interrupted) override;
  void step(std::int64_t generation) override;
  IslandStatistics report(int island) override;
  // Its cost is that on the validation queries.
  Individual champion(int island) override;
  Bytes save(int island) override;
  void load(int island, ByteView saved) override;

 private:
  struct Record {
    std::vector<float> average;
    std::vector<float> chosen;
    Cost cost = 0;          // of the chosen
    Cost milestone = 0;     // its cost when it last made progress
    std::int64_t idle = 0;  // generations since then
  };

  Record& record_of(int island) { return records_[island - led_.begin]; }
  void average_in(int island, std::int64_t generation);
  void validate(std::int64_t generation);

  Range led_;
  int threads_;
  Timing& timing_;
  const WeightsProblem& weights_;
  std::size_t stride_;
  std::unique_ptr<Scorer> validator_;
  Validation validation_;
  std::vector<Record> records_;
};

}  // namespace Atoll::rank
