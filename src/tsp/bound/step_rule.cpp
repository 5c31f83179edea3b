#include "tsp/bound/step_rule.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace Atoll::tsp::bound {
namespace {

// As a fraction of a set's scale. Half or twice this does almost as well.
constexpr double kFirstStep = 0.3;
// The weight of the past in the moving averages. Successive subgradients zigzag, and their mean does not.
constexpr double kMomentum = 0.9;
// The weight of the latest subgradient beside that mean, which damps overshooting.
constexpr double kDamping = 0.1;

}  // namespace

double StepRule::MovingAverages::direction(double subgradient) {
  mean += (1 - kMomentum) * (subgradient - mean);
  mean_square += (1 - kMomentum) * (subgradient * subgradient - mean_square);
  // Normalised as in RMSprop, or a large set's subgradient would throw it far past its goal.
  return (mean + kDamping * (subgradient - mean)) / std::sqrt(std::max(mean_square, 1.0));
}

StepRule::StepRule(const Relaxation& relaxation, Hierarchy sets)
    : relaxation_(relaxation), sets_(std::move(sets)), averages_(sets_.size()), moves_(sets_.size()) {}

void StepRule::step(const std::vector<int>& excess, double progress, Penalties& penalties) {
  const double length = kFirstStep * (1 - progress) * (1 - progress);
  subgradients_ = excess;
  subgradients_.resize(sets_.size());
  for (int set = 0; set < std::ssize(sets_); ++set) {
    if (sets_[set].parent != NodeSet::kNoParent) subgradients_[sets_[set].parent] += subgradients_[set];
  }
  for (int set = static_cast<int>(sets_.size()) - 1; set >= 0; --set) {
    const auto [parent, scale] = sets_[set];
    moves_[set] = parent != NodeSet::kNoParent ? moves_[parent] : 0;
    if (scale > 0) moves_[set] += length * scale * averages_[set].direction(subgradients_[set]);
  }
  for (int side = 0; side < relaxation_.sides(); ++side) move_side(side, penalties);
}

// Adding a constant to one side's penalties changes no bound, and normalised steps drift that way. Keeping
// the penalties centred on 0 stops them from piling up at their limit.
void StepRule::move_side(int side, Penalties& penalties) const {
  const Cost limit = relaxation_.max_penalty();
  Cost lowest = limit;
  Cost highest = -limit;
  for (int node = side; node < relaxation_.nodes(); node += relaxation_.sides()) {
    if (!relaxation_.is_free(node)) continue;
    lowest = std::min(lowest, penalties[node]);
    highest = std::max(highest, penalties[node]);
  }
  const Cost centre = (lowest + highest) / 2;
  for (int node = side; node < relaxation_.nodes(); node += relaxation_.sides()) {
    if (!relaxation_.is_free(node)) continue;
    penalties[node] = std::clamp(penalties[node] - centre + static_cast<Cost>(moves_[node]), -limit, limit);
  }
}

}  // namespace Atoll::tsp::bound
