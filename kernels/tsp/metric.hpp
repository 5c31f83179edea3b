// The costs of a tour's edges, with the extra cities that turn open routes and one-way distances into a
// symmetric round trip.
#pragma once

#include "kernels/common/metric.hpp"

namespace Atoll::tsp {

using geo::Norm;
using geo::Point;
using geo::Rounding;

// Every tour costs less than this.
inline constexpr Cost kLongestTour = geo::kMaxTotalCost;

// The cost of an edge that no tour may contain. A few of these add up without overflow.
inline constexpr Cost kForbidden = Cost{1} << 59;

inline constexpr int kNoCity = -1;

struct Metric : geo::Metric {
  // An extra city at distance 0 from every other. A tour through it is an open route.
  int dummy_city = kNoCity;
  // Whether operator() sees point p as two cities, 2p to arrive at and 2p + 1 to leave from. That makes
  // asymmetric distances symmetric.
  bool split_cities = false;

  // The cost of the edge between two cities: their distance, scaled and rounded.
  ATOLL_HD Cost operator()(int from, int to) const {
    return is_euclidean_2d() ? euclidean_2d_cost(points[from], points[to]) : general_cost(from, to);
  }

  // The common case, which has fast paths.
  ATOLL_HD bool is_euclidean_2d() const {
    return norm == Norm::kEuclidean && heights == nullptr && dummy_city == kNoCity;
  }

 private:
  // Not inlined, so that the many callers of operator() stay small.
  ATOLL_HD_OUTLINE Cost general_cost(int from, int to) const {
    if (split_cities) {
      // An edge must join a departure, which is odd, to an arrival.
      if (from % 2 == to % 2) return kForbidden;
      if (from % 2 == 0) exchange(from, to);
      from /= 2;
      to /= 2;
    }
    if (from == to || from == dummy_city || to == dummy_city) return 0;
    return cost(from, to);
  }
};

}  // namespace Atoll::tsp
