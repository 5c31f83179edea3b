// Breeding and diversity for the two kinds of genome that users' problems have.
#pragma once

#include "engine/options.hpp"
#include "kernels/custom/draw.hpp"

namespace Atoll {

struct Variation {
  Crossover crossover = Crossover::kOrder;
  double crossover_rate = 0;
  double mutation_rate = 0;  // for a permutation, or for each real gene
};

void breed_genome(const Domain<int>& domain, const Variation& variation, const int* mother, const int* father,
                  int* child, Random& random);
void breed_genome(const Domain<double>& domain, const Variation& variation, const double* mother,
                  const double* father, double* child, Random& random);

// Whether the genome lies in the domain.
bool is_valid(const Domain<int>& domain, const int* genome);
bool is_valid(const Domain<double>& domain, const double* genome);

// 0 for equal genomes, and about 1 for two random ones.
double genome_difference(const Domain<int>& domain, const int* first, const int* second);
double genome_difference(const Domain<double>& domain, const double* first, const double* second);

}  // namespace Atoll
