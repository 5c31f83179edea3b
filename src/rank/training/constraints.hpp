// What a user demands of a linear or additive model: the direction of some features' effects, and a cap on
// the number of features.
#pragma once

#include <span>
#include <vector>

#include "cluster/threads.hpp"
#include "rank/scoring/basis.hpp"

namespace Atoll::rank {

class Constraints {
 public:
  // None.
  Constraints() = default;
  // `directions` is by feature id: 1 if the score may not fall as the feature rises, -1 if it may not rise,
  // and otherwise 0.
  Constraints(const Basis& basis, std::vector<int> directions, int max_features);

  bool empty() const { return !has_directions_ && !caps_features(); }
  bool caps_features() const { return max_features_ < std::ssize(features_); }
  int max_features() const { return max_features_; }

  // Each feature's columns in the basis.
  const std::vector<Range>& features() const { return features_; }
  bool allows_feature(int id, double weight) const {
    return !has_directions_ || directions_[id] * weight >= 0;
  }
  bool allows_gene(int column, double gene) const { return !has_directions_ || signs_[column] * gene >= 0; }

  // Moves the genome to the nearest that meets them: genes of the wrong sign become 0, and then so do those
  // of the weakest features.
  void project(std::span<float> genome) const;

 private:
  std::vector<int> directions_;
  std::vector<int> signs_;  // by column
  bool has_directions_ = false;
  std::vector<Range> features_;
  int max_features_ = 0;
};

}  // namespace Atoll::rank
