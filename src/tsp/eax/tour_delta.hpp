// A tour as its differences from another. The tours of a population share most of their edges, so a
// checkpoint takes a fraction of the room.
#pragma once

#include <optional>
#include <vector>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

class TourDeltas {
 public:
  // The base must be a permutation.
  explicit TourDeltas(Tour base);

  // Pairs of a position in the base and a number of cities from there on, which is negative if they run
  // backward. If those would be no shorter, the tour itself.
  std::vector<int> encode(const Tour& tour) const;
  // Returns nothing if the numbers lead outside the base, or to too many or too few cities.
  std::optional<Tour> decode(std::vector<int> numbers) const;

 private:
  Tour base_;
  std::vector<int> positions_;  // of each city in the base
};

}  // namespace Atoll::tsp
