#include "custom/operators.hpp"

#include <algorithm>
#include <cmath>

#include "engine/evolution/permutation.hpp"

namespace Atoll {
namespace {

// A blended gene may lie this far beyond its parents, in units of their distance, so that the spread
// survives.
constexpr double kOvershoot = 0.5;
// A mutation's reach is the gene's range, halved up to this many times. Every scale gets tried, so the search
// can both escape and polish without a schedule.
constexpr int kStepScales = 24;

double signed_unit(Random& random) { return 2.0 * random.unit() - 1; }

}  // namespace

// An inversion suits problems where neighbours matter, and a swap those where positions do, so both are
// tried.
void breed_genome(const Domain<int>& domain, const Variation& variation, const int* mother, const int* father,
                  int* child, Random& random) {
  const bool swaps = random.chance(0.5);
  breed_permutation(mother, father, child, domain.size,
                    {variation.crossover_rate, swaps ? 0 : variation.mutation_rate}, random);
  if (swaps && random.chance(variation.mutation_rate)) {
    const auto [begin, end] = random_segment(domain.size, random);
    std::swap(child[begin], child[end - 1]);
  }
}

void breed_genome(const Domain<double>& domain, const Variation& variation, const double* mother,
                  const double* father, double* child, Random& random) {
  const bool crosses = random.chance(variation.crossover_rate);
  for (int i = 0; i < domain.size; ++i) {
    double gene = mother[i];
    if (crosses && variation.crossover == Crossover::kBlend) {
      gene += (0.5 + (0.5 + kOvershoot) * signed_unit(random)) * (father[i] - mother[i]);
    } else if (crosses && random.chance(0.5)) {
      gene = father[i];
    }
    if (random.chance(variation.mutation_rate)) {
      const double reach = std::ldexp(domain.upper[i] - domain.lower[i], -random.below(kStepScales));
      gene += reach * signed_unit(random);
    }
    child[i] = std::clamp(gene, domain.lower[i], domain.upper[i]);
  }
}

bool is_valid(const Domain<int>& domain, const int* genome) { return is_permutation(genome, domain.size); }

bool is_valid(const Domain<double>& domain, const double* genome) {
  for (int i = 0; i < domain.size; ++i) {
    if (!(domain.lower[i] <= genome[i] && genome[i] <= domain.upper[i])) return false;
  }
  return true;
}

double genome_difference(const Domain<int>& domain, const int* first, const int* second) {
  int differing = 0;
  for (int i = 0; i < domain.size; ++i) differing += first[i] != second[i];
  return static_cast<double>(differing) / domain.size;
}

double genome_difference(const Domain<double>& domain, const double* first, const double* second) {
  double total = 0;
  for (int i = 0; i < domain.size; ++i) {
    if (first[i] != second[i]) total += std::abs(first[i] - second[i]) / (domain.upper[i] - domain.lower[i]);
  }
  return 3 * total / domain.size;  // two random genes are a third of their range apart
}

}  // namespace Atoll
