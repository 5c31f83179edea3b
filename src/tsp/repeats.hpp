// Cities that repeat a place, and the smaller spec that has one city for each place.
#pragma once

#include <vector>

#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

// Cities are identical if they have the same coordinates or, in a matrix, equal rows, equal columns and no
// distance between them. A city with a fixed edge, such as an open route's end, is identical to no other.
struct IdenticalCities {
  std::vector<int> representative;  // by city: one city of its place, the same for all of them
  int places = 0;
};

// Takes linear time in the size of the data.
IdenticalCities find_identical_cities(const TourSpec& spec, int threads);

class Repeats {
 public:
  // The spec must outlive the object. Places are numbered in the order of their first cities.
  Repeats(const TourSpec& spec, const IdenticalCities& identical);
  Repeats(const Repeats&) = delete;
  Repeats& operator=(const Repeats&) = delete;

  const TourSpec& merged() const { return merged_; }
  int place_of(int city) const { return place_of_[city]; }

  // The tour of the original spec that visits each place's cities in a row.
  Tour expand(const Tour& places) const;
  // What that adds to any tour's length. Only TSPLIB's GEO puts a distance between identical points.
  double added_length() const;
  // The places in the order in which the tour visits their first cities. An empty tour stays empty.
  Tour contract(const Tour& cities) const;

  // Whether some optimal tour is known to visit each place's cities in a row. That needs the triangle
  // inequality at every repeated place: where a way through it is a shortcut, its cities are better spent on
  // separate visits. A matrix for which the test would take much longer than reading it counts as unknown.
  bool keeps_optimum(int threads) const;

 private:
  // Fills in the three arrays.
  Instance merge(const IdenticalCities& identical);
  TourSpec merged_spec() const;

  const TourSpec& spec_;
  std::vector<int> place_of_;    // by city
  std::vector<int> next_city_;   // by city: the next at its place, or kNoCity
  std::vector<int> first_city_;  // by place
  Instance instance_;
  TourSpec merged_;
};

// Whether the distances obey the triangle inequality whatever the data. Rounding down can break it.
bool is_always_metric(const Instance& instance);

}  // namespace Atoll::tsp
