// A probability for each value of each choice, which moves towards the values of the better samples.
#pragma once

#include <span>
#include <vector>

#include "custom/search/method.hpp"

namespace Atoll::custom {

class ChoiceOdds {
 public:
  // The values of `favourite` start with this much more probability than an even share leaves them.
  ChoiceOdds(const Space& space, const Point& favourite, double lead);

  void draw(Point& point, Random& random) const;
  void update(std::span<const Candidate> samples, std::span<const int> ranking);

 private:
  const std::vector<ChoiceAxis>& axes_;
  std::vector<std::vector<double>> odds_;
};

}  // namespace Atoll::custom
