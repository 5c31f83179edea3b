// Learning to rank as a problem for the generational GA: a genome is one weight for each column of the basis.
#pragma once

#include <optional>
#include <vector>

#include "engine/evolution/ga_problem.hpp"
#include "engine/options.hpp"
#include "kernels/rank/initial_population.hpp"
#include "rank/scoring/cpu_scorer.hpp"
#include "rank/training/constraints.hpp"

namespace Atoll::rank {

// Limits overfitting. The defaults apply no penalty.
struct Regularisation {
  // How many mutation step sizes there are, each half the last. Small steps fit narrow optima, and noise.
  int step_lengths = 4;
  double prior_weight = 0;    // the fraction of the way to the seed that a child moves (rank.pull)
  double soft_threshold = 0;  // the L1 shrinkage, relative to a typical weight (rank.shrink)
};

// The noise in a mean over queries falls with the square root of their number, and so does the penalty.
Regularisation regularisation_for(int queries);

struct Variation {
  Crossover crossover = Crossover::kBlend;
  double crossover_rate = 1;
  double mutation_rate = 1;  // of each gene
  double step = 0.5;         // the norm of the largest mutation, for a genome of norm 1
  Regularisation regularisation = {};
};

class WeightsProblem : public GaProblem<float> {
 public:
  // The first generation surrounds the seed; without one it is random. `scoring` must outlive the problem.
  WeightsProblem(const ScoringData& scoring, std::optional<std::vector<float>> seed,
                 const Variation& variation, Constraints constraints = {});

  // If so, an island's first individual is the seed.
  bool seeded() const { return seeded_; }
  // Every individual meets them.
  const Constraints& constraints() const { return constraints_; }

  double unit() const override { return scoring_.unit(); }
  std::size_t stride() const override { return centre_.size(); }
  int batch_step() const override;
  bool draws_on_device() const override { return constraints_.empty(); }
  std::unique_ptr<AnyDeviceScorer> device_scorer(int max_batch) const override;

  void draw(float* genome, const RandomKey& random_key, int individual) const override;
  void breed(const float* mother, const float* father, float* child, std::int64_t generation,
             Random& random) const override;
  void score(const float* genomes, int count, Cost* costs, std::int64_t generation, int threads) override;
  double difference(const float* first, const float* second) const override;
  bool accepts(const float* genome) const override;

 private:
  InitialDistribution initial_distribution() const;
  void cross(const float* mother, const float* father, float* child, Random& random) const;
  void regularise(float* child, float step_scale) const;
  void mutate(float* child, float step_scale, Random& random) const;

  const ScoringData& scoring_;
  int genes_;
  bool seeded_;
  std::vector<float> centre_;
  Variation variation_;
  Constraints constraints_;
  std::optional<CpuScorer> scorer_;
};

}  // namespace Atoll::rank
