// What it costs to overload a route during a trial. Where routes are nearly full, the way from one solution
// to a better one leads through overloads. The price rises while any route has one and falls while none has,
// and it rises to the end, so that the trial ends without. Prices are in mean legs for a mean demand.
#pragma once

#include <cmath>

#include "kernels/vrp/draws.hpp"
#include "kernels/vrp/region.hpp"

namespace Atoll::vrp {

class OverloadPrice {
 public:
  // No one price suits all instances, so trials differ in where they start, and some allow no overload.
  ATOLL_HD OverloadPrice(float mean_leg, float mean_demand, int width, Draws draws)
      : unit_(mean_leg / mean_demand),
        price_(kLeastFirstPrice * static_cast<float>(1 << draws.below(kFirstPrices)) * unit_),
        step_(kStep * std::sqrt(static_cast<float>(width))),
        limit_(draws.below(kTrialsPerStrictOne) == 0 ? 0 : static_cast<int>(kMaxOverload * mean_demand)) {}

  // Of one unit.
  ATOLL_HD float price() const { return price_; }
  // Of one route's overload.
  ATOLL_HD int limit() const { return limit_; }

  ATOLL_HD void end_round(bool is_overloaded, int round, int rounds) {
    const bool is_ending = kRoundsPerEndingOne * (rounds - round) <= rounds;
    price_ *= 1 + step_ * (is_ending ? kStepsAtEnd : is_overloaded ? 1 : -kStepsDown);
    price_ = std::min(std::max(price_, unit_), kMaxPrice * unit_);
  }

 private:
  // In mean demands. It bars a whole customer where all demands are equal, since such overloads seldom go
  // away.
  static constexpr float kMaxOverload = 0.9F;
  static constexpr int kTrialsPerStrictOne = 5;
  static constexpr float kLeastFirstPrice = 3;
  static constexpr int kFirstPrices = 3;  // each twice the one before
  // A higher price, or a faster change, ends overloads by detours that are worse than losing the trial.
  static constexpr float kMaxPrice = 40;
  static constexpr float kStep = 0.002F;
  static constexpr float kStepsDown = 0.7F;
  static constexpr float kStepsAtEnd = 4;
  static constexpr int kRoundsPerEndingOne = 5;

  float unit_;
  float price_;
  float step_;
  int limit_;
};

}  // namespace Atoll::vrp
