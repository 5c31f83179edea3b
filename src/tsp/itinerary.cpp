#include "tsp/itinerary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace Atoll::tsp {

Itinerary::Itinerary(const Route& route, Tour tour)
    : route_(route), tour_(std::move(tour)), legs_(tour_.size() + int{!route.open()}) {
  const Metric& metric = route.metric();
  // A rounded matrix is whole already, and the metric would put its own price on a missing road.
  const bool rounds = route.instance().rounded && metric.norm != Norm::kMatrix;
  for (std::size_t stop = 1; stop < legs_.size(); ++stop) {
    const int from = city_at(stop - 1);
    const int to = city_at(stop);
    if (from != to) legs_[stop] = rounds ? static_cast<double>(metric(from, to)) : metric.between(from, to);
    length_ += legs_[stop];
  }
}

bool Itinerary::is_passable() const {
  return route_.instance().norm != Norm::kMatrix || std::ranges::max(legs_) < kNoRoad;
}

std::string Itinerary::length_text() const {
  if (!is_passable()) return "inf";
  return is_whole() ? std::to_string(static_cast<Cost>(length_))
                    : fmt::format("{:.10g}", static_cast<double>(length_));
}

Itinerary no_longer_than(const Itinerary& found, const Tour& warm_start) {
  if (warm_start.empty()) return found;
  const Itinerary given(found.route(), found.route().canonical(warm_start));
  return given.length() < found.length() ? given : found;
}

}  // namespace Atoll::tsp
