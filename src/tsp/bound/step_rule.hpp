// How a subgradient moves the penalties.
//
// A cluster far from other cities needs all its penalties to move together, by much more than its own edges
// are long. Steps node by node cannot do that. So a penalty is written as a sum of variables: one for the
// node, and one for each single-linkage cluster that holds it. A cluster's subgradient is the sum of its
// nodes', and its steps are in proportion to the gap around it.
#pragma once

#include <vector>

#include "tsp/bound/relaxation.hpp"

namespace Atoll::tsp::bound {

class StepRule {
 public:
  // A node's steps are in proportion to the costliest of the `nearest` edges from it. The clusters are those
  // of `graph`. The relaxation must outlive the rule.
  StepRule(const Relaxation& relaxation, const Edges& nearest, Edges graph);

  // The steps shrink to nothing as `progress` goes from 0 to 1.
  void step(const std::vector<int>& excess, double progress, Penalties& penalties);

 private:
  static constexpr int kNoParent = -1;

  struct Variable {
    int parent = kNoParent;  // of the next larger cluster
    int subgradient = 0;
    double scale = 0;
    double mean = 0;  // these two are moving averages of the subgradient
    double mean_square = 0;
    double move = 0;
  };

  void add_clusters(Edges graph);

  const Relaxation& relaxation_;
  // The nodes', then the clusters', each before its parent. Like a city, a cluster has one for each side.
  std::vector<Variable> variables_;
};

}  // namespace Atoll::tsp::bound
