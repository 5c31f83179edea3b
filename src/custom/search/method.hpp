// A way to choose the points to try. It never sees a clock, a worker or the order in which evaluations end.
#pragma once

#include <algorithm>
#include <compare>
#include <limits>
#include <memory>
#include <span>
#include <vector>

#include "custom/search/space.hpp"

namespace Atoll::custom {

inline constexpr double kWorst = std::numeric_limits<double>::infinity();

// Lower is better: any feasible point beats any other, and a failure is the worst.
struct Standing {
  double violation = kWorst;
  double value = kWorst;  // of the first objective

  bool is_feasible() const { return violation == 0; }
  std::partial_ordering operator<=>(const Standing&) const = default;
};

// `values` are the objectives and then the constraints, or empty for a failure.
inline Standing standing_of(std::span<const double> values, int objectives) {
  if (values.empty()) return {};
  double violation = 0;
  for (const double constraint : values.subspan(objectives)) violation += std::max(constraint, 0.0);
  return {violation, values[0]};
}

// A point that has been evaluated.
struct Candidate {
  Point point;
  std::vector<double> values;  // as above, finite, and as many for every point
  Standing standing;
};

struct Sizes {
  int objectives = 1;
  int generation = 0;        // its evaluations
  std::int64_t horizon = 0;  // the evaluations that the search is planned for
};

class Method {
 public:
  virtual ~Method() = default;

  // There must always be another, however many have not come back yet.
  virtual Point propose(Random& random) = 0;
  // Takes the oldest proposals that have not come back, in their order. A point may have been replaced.
  virtual void learn(std::span<const Candidate> candidates, Random& random) = 0;
};

// The space must outlive it.
std::unique_ptr<Method> choose_method(const Space& space, const Sizes& sizes);

// The automatic size of a generation.
int generation_for(const Space& space, int objectives, std::int64_t horizon);

}  // namespace Atoll::custom
