// Computes the costs of genomes in host memory, on whichever device the run uses.
#pragma once

#include "kernels/common/portable.hpp"

namespace Atoll::rank {

class Scorer {
 public:
  virtual ~Scorer() = default;

  // Genomes lie Basis::stride() floats apart. A genome's cost depends on neither its position in the batch
  // nor the number of threads.
  virtual void score(const float* genomes, int count, Cost* costs) = 0;
};

}  // namespace Atoll::rank
