// An augmented Lagrangian, which folds constraints into one merit that stays smooth across their borders. Its
// coefficients follow the spread of the samples, so the units of the objective and the constraints do not
// matter.
#pragma once

#include <span>
#include <vector>

#include "custom/search/method.hpp"

namespace Atoll::custom {

// The indices from the lowest merit; of equal ones, the first.
std::vector<int> ranking_by(const std::vector<double>& merits);

class Lagrangian {
 public:
  // Of one objective and its constraints. Lower is better.
  double merit(std::span<const double> values) const;
  template <class Candidates>
  std::vector<double> merits(const Candidates& candidates) const {
    std::vector<double> all(candidates.size());
    std::ranges::transform(candidates, all.begin(), [&](const Candidate& one) { return merit(one.values); });
    return all;
  }

  // Before and after a generation is ranked by merit.
  void scale_to(std::span<const Candidate> samples);
  void adapt(std::span<const Candidate> samples, std::span<const int> ranking);
  // Takes an estimate of the multipliers from elsewhere.
  void move_towards(std::span<const double> multipliers);

 private:
  struct Term {
    double multiplier = 0;
    double penalty = 0;
    double spread = 0;  // of the constraint
  };

  std::vector<Term> terms_;
};

}  // namespace Atoll::custom
