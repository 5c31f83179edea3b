// The input and the output of one generation of EAX in a replica. Every individual is parent A of one pair,
// and pairs are indexed by it.
#pragma once

#include "kernels/common/random.hpp"

namespace Atoll::tsp {

// What all pairs of a generation have in common.
struct GenerationPlan {
  RandomKey random_key;
  bool block2 = false;      // whether E-sets come from the block2 strategy (stage 2) or are single AB-cycles
  int children = 30;        // the most that a pair tries
  int max_cycle_edges = 0;  // the most A-edges that a cycle in an E-set may have
  double adoption = 0;      // the fraction of the improving children that are applied together
};

struct Pairing {
  int parent_b = 0;
  Cost length_difference = 0;  // A's length minus B's
};

struct PairResult {
  Cost gain = 0;            // by how much A became shorter; 0 if it was not replaced
  int differing_edges = 0;  // the edges of A that B lacked
  int children = 0;         // how many were tried
  int improving = 0;        // how many of those could have been adopted together
};

}  // namespace Atoll::tsp
