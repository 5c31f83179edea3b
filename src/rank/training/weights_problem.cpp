#include "rank/training/weights_problem.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

#include "rank/scoring/gpu_scorer.hpp"

namespace Atoll::rank {
namespace {

using Genes = Eigen::Map<Eigen::VectorXf>;
using ConstGenes = Eigen::Map<const Eigen::VectorXf>;

constexpr float kMaxGene = 1e15F;  // the sum of their squares stays finite

// Applies up to this many queries, and weakens beyond.
constexpr int kFewQueries = 300;
constexpr Regularisation kFullRegularisation{.step_lengths = 1, .prior_weight = 0.05, .soft_threshold = 0.15};

// The half-width of uniform noise on `genes` genes whose expected norm is `norm`.
float half_width_for(double norm, double genes) {
  return static_cast<float>(norm * std::sqrt(3 / std::max(genes, 1.0)));
}

class WeightsOnGpu : public DeviceScorer<float> {
 public:
  WeightsOnGpu(const ScoringData& scoring, const InitialDistribution& distribution, int max_batch)
      : scoring_(scoring, max_batch),
        centre_(distribution.centre, distribution.stride),
        distribution_(distribution) {
    distribution_.centre = centre_.data();
  }

  void draw(const RandomKey& random_key, int first, int count, float* genomes,
            const gpu::Stream& stream) override {
    draw_genomes(distribution_, random_key, first, count, genomes, stream);
  }

  void score(const float* genomes, int count, Cost* costs, std::int64_t /*generation*/,
             const gpu::Stream& stream) override {
    scoring_.score(genomes, count, costs, stream);
  }

 private:
  GpuScoringData scoring_;
  gpu::DeviceBuffer<float> centre_;
  InitialDistribution distribution_;
};

}  // namespace

Regularisation regularisation_for(int queries) {
  const double strength = std::sqrt(double{kFewQueries} / std::max(queries, kFewQueries));
  const auto rounded = [](double value) { return std::round(value * 1e4) / 1e4; };  // for config.toml
  return {kFullRegularisation.step_lengths + static_cast<int>(std::lround(-std::log2(strength))),
          rounded(strength * kFullRegularisation.prior_weight),
          rounded(strength * kFullRegularisation.soft_threshold)};
}

WeightsProblem::WeightsProblem(const ScoringData& scoring, std::optional<std::vector<float>> seed,
                               const Variation& variation, Constraints constraints)
    : scoring_(scoring),
      genes_(scoring.basis().size()),
      seeded_(seed.has_value()),
      centre_(std::move(seed).value_or(std::vector<float>(scoring.basis().stride()))),
      variation_(variation),
      constraints_(std::move(constraints)) {}

// A batch reads all the rows from device memory once, which takes as long as multiplying them by 256 genomes.
int WeightsProblem::batch_step() const { return 4 * kTileCandidates; }

std::unique_ptr<AnyDeviceScorer> WeightsProblem::device_scorer(int max_batch) const {
  return std::make_unique<WeightsOnGpu>(scoring_, initial_distribution(), max_batch);
}

InitialDistribution WeightsProblem::initial_distribution() const {
  return {centre_.data(), half_width_for(seeded_ ? variation_.step : 1, genes_), genes_,
          static_cast<int>(stride()), seeded_};
}

void WeightsProblem::draw(float* genome, const RandomKey& random_key, int individual) const {
  draw_genome(initial_distribution(), random_key, individual, genome);
  constraints_.project({genome, stride()});
}

void WeightsProblem::breed(const float* mother, const float* father, float* child,
                           std::int64_t /*generation*/, Random& random) const {
  std::copy_n(mother, stride(), child);
  if (random.chance(variation_.crossover_rate)) cross(mother, father, child, random);
  // Each child draws its step size, so that no single size has to suit the data or the stage of the run.
  const float step_scale = std::ldexp(1.0F, -random.below(variation_.regularisation.step_lengths));
  regularise(child, step_scale);
  mutate(child, step_scale, random);
  constraints_.project({child, stride()});
}

void WeightsProblem::cross(const float* mother, const float* father, float* child, Random& random) const {
  if (variation_.crossover == Crossover::kBlend) {
    const float father_weight = random.unit();
    Genes(child, genes_) += father_weight * (ConstGenes(father, genes_) - ConstGenes(mother, genes_));
    return;
  }
  std::uint32_t from_father = 0;
  for (int gene = 0; gene < genes_; ++gene, from_father >>= 1) {
    if (gene % 32 == 0) from_father = random.bits();
    child[gene] = ((from_father & 1) != 0 ? father : mother)[gene];
  }
}

// Moves the child towards the seed, then soft-thresholds it as the lasso does, so that a weight decays to
// zero unless selection keeps restoring it.
void WeightsProblem::regularise(float* child, float step_scale) const {
  const Regularisation& regularisation = variation_.regularisation;
  Genes genes(child, genes_);
  if (seeded_)
    genes += static_cast<float>(step_scale * regularisation.prior_weight) *
             (ConstGenes(centre_.data(), genes_) - genes);
  const auto threshold = static_cast<float>(step_scale * regularisation.soft_threshold / std::sqrt(genes_));
  genes.array() -= genes.array().max(-threshold).min(threshold);
  if (scoring_.ranks()) genes.normalize();  // a ranking depends only on the direction
}

// The low 16 of a gene's random bits decide whether it mutates, and the high 16 by how much.
void WeightsProblem::mutate(float* child, float step_scale, Random& random) const {
  constexpr int kLevels = 1 << 16;
  const auto rate_threshold = static_cast<int>(std::ceil(variation_.mutation_rate * kLevels));
  const float half_width = half_width_for(step_scale * variation_.step, genes_ * variation_.mutation_rate);
  const float quantum = half_width / kLevels;
  const std::uint32_t word = random.bits();
  for (int gene = 0; gene < genes_; ++gene) {
    const std::uint32_t bits = bits_for(gene, word);
    // All ones if the gene mutates. GCC does not vectorise the loop with a conditional instead.
    const int mask = (static_cast<int>(bits % kLevels) - rate_threshold) >> 31;
    const int quanta = 2 * static_cast<int>(bits / kLevels) + 1 - kLevels;  // odd, so symmetric about 0
    child[gene] += quantum * static_cast<float>(quanta & mask);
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
  const double squared_norms = one.squaredNorm() + other.squaredNorm();
  return squared_norms > 0 ? std::sqrt((one - other).squaredNorm() / squared_norms) : 0;
}

bool WeightsProblem::accepts(const float* genome) const {
  return std::all_of(genome, genome + stride(), [](float gene) { return std::abs(gene) <= kMaxGene; });
}

}  // namespace Atoll::rank
