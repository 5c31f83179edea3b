// What the host tells the workers for a generation of EAX, and what they answer.
#pragma once

#include "kernels/common/random.hpp"

namespace Atoll::tsp {

inline constexpr int kMaxChildren = 256;

struct GenerationPlan {
  RandomKey random_key;
  bool blocks = false;  // the second stage, in which a child takes a block of cycles instead of a single one
  int children = 30;    // tried for each pair
  double adoption = 0;  // the share of those that improve which the first stage adopts together
};

// For a member as parent A.
struct Mating {
  int partner = 0;
  Cost lead = 0;  // by how much the partner is shorter
};

struct Offspring {
  Cost gain = 0;
  int differing = 0;  // edges that the partner lacked
  int children = 0;   // tried
};

}  // namespace Atoll::tsp
