#include "tsp/itinerary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "cluster/blocks.hpp"

namespace Atoll::tsp {

Itinerary::Itinerary(const TourSpec& spec, Tour tour, int threads)
    : spec_(spec), tour_(std::move(tour)), legs_(tour_.size() + int{!spec.open()}) {
  const Metric& metric = spec.metric();
  // A rounded matrix is whole already, and the metric would put its own price on a missing road.
  const bool rounds = spec.instance().rounded && metric.norm != Norm::kMatrix;
  for_each_block(threads, std::ssize(legs_), [&](Range stops) {
    for (int stop = std::max(stops.begin, 1); stop < stops.end; ++stop) {
      const int from = city_at(stop - 1);
      const int to = city_at(stop);
      if (from != to) legs_[stop] = rounds ? static_cast<double>(metric(from, to)) : metric.between(from, to);
    }
  });
  length_ = std::accumulate(legs_.begin(), legs_.end(), 0.0L);
}

bool Itinerary::is_passable() const {
  return spec_.instance().norm != Norm::kMatrix || std::ranges::max(legs_) < kNoRoad;
}

std::string Itinerary::length_text() const {
  if (!is_passable()) return "inf";
  return is_whole() ? std::to_string(static_cast<Cost>(length_))
                    : fmt::format("{:.10g}", static_cast<double>(length_));
}

Itinerary no_longer_than(Itinerary found, const Tour& warm_start) {
  if (warm_start.empty()) return found;
  Itinerary given(found.spec(), found.spec().canonical(warm_start));
  return std::move(given.length() < found.length() ? given : found);
}

}  // namespace Atoll::tsp
