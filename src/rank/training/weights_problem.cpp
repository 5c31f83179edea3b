#include "rank/training/weights_problem.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

#include "rank/scoring/gpu_scorer.hpp"

namespace Atoll::rank {
namespace {

using Genes = Eigen::Map<Eigen::VectorXf>;
using ConstGenes = Eigen::Map<const Eigen::VectorXf>;

constexpr float kLargestGene = 1e15F;  // the sum of their squares stays finite
constexpr int kFewQueries = 300;       // up to here, the restraint is full
constexpr Regularisation kFullRestraint{1, 0.05, 0.15};

// The half-width of uniform noise on `genes` genes that has this length.
float spread_for(double length, double genes) {
  return static_cast<float>(length * std::sqrt(3 / std::max(genes, 1.0)));
}

class WeightsOnGpu : public DeviceScorer<float> {
 public:
  WeightsOnGpu(const ScoringData& scoring, const InitialDistribution& cloud, int largest_batch)
      : scoring_(scoring, largest_batch), centre_(cloud.centre, cloud.stride), cloud_(cloud) {
    cloud_.centre = centre_.data();
  }

  void draw(const RandomKey& random_key, int first, int count, float* genomes,
            const gpu::Stream& stream) override {
    draw_genomes(cloud_, random_key, first, count, genomes, stream);
  }

  void score(const float* genomes, int count, Cost* costs, std::int64_t /*generation*/,
             const gpu::Stream& stream) override {
    scoring_.score(genomes, count, costs, stream);
  }

 private:
  GpuScoringData scoring_;
  gpu::DeviceBuffer<float> centre_;
  InitialDistribution cloud_;
};

}  // namespace

Regularisation regularisation_for(int queries) {
  const double share = std::sqrt(double{kFewQueries} / std::max(queries, kFewQueries));
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };  // for config.toml
  return {kFullRestraint.step_lengths + static_cast<int>(std::lround(-std::log2(share))),
          rounded(share * kFullRestraint.pull), rounded(share * kFullRestraint.shrink)};
}

WeightsProblem::WeightsProblem(const ScoringData& scoring, std::optional<std::vector<float>> seed,
                               const Variation& variation)
    : scoring_(scoring),
      genes_(scoring.basis().size()),
      seeded_(seed.has_value()),
      centre_(std::move(seed).value_or(std::vector<float>(scoring.basis().stride()))),
      variation_(variation) {}

// A batch reads all the rows from device memory once, which takes as long as multiplying them by 256 genomes.
int WeightsProblem::batch_step() const { return 4 * kGroup; }

std::unique_ptr<AnyDeviceScorer> WeightsProblem::device_scorer(int largest_batch) const {
  return std::make_unique<WeightsOnGpu>(scoring_, cloud(), largest_batch);
}

InitialDistribution WeightsProblem::cloud() const {
  return {centre_.data(), spread_for(seeded_ ? variation_.step : 1, genes_), genes_,
          static_cast<int>(stride()), seeded_};
}

void WeightsProblem::draw(float* genome, const RandomKey& random_key, int individual) const {
  draw_genome(cloud(), random_key, individual, genome);
}

void WeightsProblem::breed(const float* mother, const float* father, float* child,
                           std::int64_t /*generation*/, Random& random) const {
  std::copy_n(mother, stride(), child);
  if (random.chance(variation_.crossover_rate)) cross(mother, father, child, random);
  // Children reach differently far, so that no one step has to suit the data or the stage of the run.
  const float reach = std::ldexp(1.0F, -random.below(variation_.regularisation.step_lengths));
  restrain(child, reach);
  mutate(child, reach, random);
}

void WeightsProblem::cross(const float* mother, const float* father, float* child, Random& random) const {
  if (variation_.crossover == Crossover::kBlend) {
    const float share = random.unit();
    Genes(child, genes_) += share * (ConstGenes(father, genes_) - ConstGenes(mother, genes_));
    return;
  }
  std::uint32_t coins = 0;
  for (int gene = 0; gene < genes_; ++gene, coins >>= 1) {
    if (gene % 32 == 0) coins = random.bits();
    child[gene] = ((coins & 1) != 0 ? father : mother)[gene];
  }
}

// Shrinking takes the same off every weight, as the lasso does, so a feature keeps only what selection
// renews.
void WeightsProblem::restrain(float* child, float reach) const {
  const Regularisation& regularisation = variation_.regularisation;
  Genes genes(child, genes_);
  if (seeded_)
    genes += static_cast<float>(reach * regularisation.pull) * (ConstGenes(centre_.data(), genes_) - genes);
  const auto toll = static_cast<float>(reach * regularisation.shrink / std::sqrt(genes_));
  genes.array() -= genes.array().max(-toll).min(toll);
  if (scoring_.ranks()) genes.normalize();  // only the direction counts, and steps are measured against it
}

// Half of a gene's random bits decide whether it moves, and half how far.
void WeightsProblem::mutate(float* child, float reach, Random& random) const {
  constexpr int kHalf = 1 << 16;
  const auto moving = static_cast<int>(std::ceil(variation_.mutation_rate * kHalf));
  const float notch = spread_for(reach * variation_.step, genes_ * variation_.mutation_rate) / kHalf;
  const std::uint32_t word = random.bits();
  for (int gene = 0; gene < genes_; ++gene) {
    const std::uint32_t bits = bits_for(gene, word);
    const int notches = 2 * static_cast<int>(bits / kHalf) + 1 - kHalf;
    child[gene] += notch * static_cast<float>(static_cast<int>(bits % kHalf) < moving ? notches : 0);
  }
}

void WeightsProblem::score(const float* genomes, int count, Cost* costs, std::int64_t /*generation*/,
                           int threads) {
  if (!scorer_) scorer_.emplace(scoring_, threads);
  scorer_->score(genomes, count, costs);
}

double WeightsProblem::difference(const float* first, const float* second) const {
  const ConstGenes one(first, genes_);
  const ConstGenes other(second, genes_);
  const double lengths = one.squaredNorm() + other.squaredNorm();
  return lengths > 0 ? std::sqrt((one - other).squaredNorm() / lengths) : 0;
}

bool WeightsProblem::accepts(const float* genome) const {
  return std::all_of(genome, genome + stride(), [](float gene) { return std::abs(gene) <= kLargestGene; });
}

}  // namespace Atoll::rank
