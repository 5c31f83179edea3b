// A tour as the user sees it: measured again, in their units.
#pragma once

#include <string>
#include <vector>

#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

class Itinerary {
 public:
  // The spec must outlive the itinerary.
  Itinerary(const TourSpec& spec, Tour tour, int threads = 1);

  const TourSpec& spec() const { return spec_; }
  const Tour& tour() const { return tour_; }
  // The length of the leg to each stop, beginning with 0. A closed route has one stop more: its first city
  // again.
  const std::vector<double>& legs() const { return legs_; }
  int city_at(std::size_t stop) const { return tour_[stop == tour_.size() ? 0 : stop]; }

  // Whole lengths below 2^64 are exact in a long double.
  long double length() const { return length_; }
  bool is_whole() const { return spec_.instance().rounded && length_ < kLongestTour; }
  // False if a leg needs a road that the matrix lacks.
  bool is_passable() const;
  // Whole lengths in full, real ones to ten significant digits, and impassable ones as "inf".
  std::string length_text() const;

 private:
  const TourSpec& spec_;
  Tour tour_;
  std::vector<double> legs_;
  long double length_ = 0;
};

// The tour that was found, or the warm start if that is not empty and is shorter. A search may end above its
// warm start: it sees real distances in fixed point, and may keep no elite.
Itinerary no_longer_than(Itinerary found, const Tour& warm_start);

}  // namespace Atoll::tsp
