#include "tsp/exact/arc_costs.hpp"

namespace Atoll::tsp {

ArcCosts::ArcCosts(const TourSpec& spec)
    : cities_(spec.instance().size + int{spec.open()}), costs_(std::size_t(cities_) * cities_) {
  Metric metric = spec.metric();
  metric.dummy_city = spec.dummy_city();
  for (int from = 0; from < cities_; ++from) {
    for (int to = 0; to < cities_; ++to) (*this)(from, to) = from == to ? kForbidden : metric(from, to);
  }
  for (const auto& [from, fixed] : spec.fixed_edges()) {
    for (int to = 0; to < cities_; ++to) {
      if (to != fixed) (*this)(from, to) = kForbidden;
    }
  }
}

}  // namespace Atoll::tsp
