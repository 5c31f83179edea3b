// Breeding and diversity for the library's two kinds of genome.
#pragma once

#include "kernels/custom/draw.hpp"

namespace Atoll {

enum class Crossover { kOrder, kBlend, kUniform };

struct Variation {
  Crossover crossover = Crossover::kOrder;
  double crossover_rate = 0;
  double mutation_rate = 0;  // for a permutation, or for each real gene
};

void breed_genome(const Domain<int>& domain, const Variation& variation, const int* mother, const int* father,
                  int* child, Random& random);
void breed_genome(const Domain<double>& domain, const Variation& variation, const double* mother,
                  const double* father, double* child, Random& random);

bool holds(const Domain<int>& domain, const int* genome);
bool holds(const Domain<double>& domain, const double* genome);

// 0 for equal genomes, and about 1 for two random ones.
double genome_difference(const Domain<int>& domain, const int* first, const int* second);
double genome_difference(const Domain<double>& domain, const double* first, const double* second);

}  // namespace Atoll
