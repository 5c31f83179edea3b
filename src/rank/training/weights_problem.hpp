// Learning to rank as a problem for the generational GA: a genome is one weight for each column of the basis.
#pragma once

#include <optional>
#include <vector>

#include "engine/problem.hpp"
#include "kernels/rank/genes.hpp"
#include "rank/scoring/cpu_scorer.hpp"

namespace Atoll::rank {

enum class Crossover { kBlend, kUniform };

// What keeps evolution from fitting noise. The defaults hold nothing back.
struct Regularisation {
  int step_lengths = 4;  // each half the last; long ones alone cannot settle into a narrow peak
  double pull = 0;       // the share of the way back to the seed that a child goes
  double shrink = 0;     // how far its weights move towards zero, against a typical weight
};

// The noise in a mean over queries falls with the root of their number, and so does the restraint.
Regularisation regularisation_for(int queries);

struct Variation {
  Crossover crossover = Crossover::kBlend;
  double crossover_rate = 1;
  double mutation_rate = 1;  // of each gene
  double step = 0.5;         // the longest mutation, against a genome of length one
  Regularisation regularisation = {};
};

class WeightsProblem : public Problem<float> {
 public:
  // The first generation surrounds the seed; without one it is random. The lineup must outlive the problem.
  WeightsProblem(const ScoringData& scoring, std::optional<std::vector<float>> seed,
                 const Variation& variation);

  // If so, an island's first individual is the seed.
  bool seeded() const { return seeded_; }

  double unit() const override { return scoring_.unit(); }
  std::size_t stride() const override { return centre_.size(); }
  int batch_step() const override;
  std::unique_ptr<AnyDeviceScorer> device_scorer(int largest_batch) const override;

  void draw(float* genome, const RandomKey& random_key, int individual) const override;
  void breed(const float* mother, const float* father, float* child, std::int64_t generation,
             Random& random) const override;
  void score(const float* genomes, int count, Cost* costs, std::int64_t generation, int threads) override;
  double difference(const float* first, const float* second) const override;
  bool accepts(const float* genome) const override;

 private:
  InitialDistribution cloud() const;
  void cross(const float* mother, const float* father, float* child, Random& random) const;
  void restrain(float* child, float reach) const;
  void mutate(float* child, float reach, Random& random) const;

  const ScoringData& scoring_;
  int genes_;
  bool seeded_;
  std::vector<float> centre_;
  Variation variation_;
  std::optional<CpuScorer> scorer_;
};

}  // namespace Atoll::rank
