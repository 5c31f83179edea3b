// A region's solution, as it travels between ranks and is kept in checkpoints.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/common/portable.hpp"
#include "support/bytes.hpp"

namespace Atoll::tsp {

// A 2-opt move on two edges of a region's tour, which joins the subtours that they may come to lie in. An
// edge is known by the index of its first city in the order.
struct Exchange {
  Cost cost;  // the edges added, less those removed
  std::int32_t one;
  std::int32_t other;
  std::int64_t
      crossed;  // 0 if the two first cities become neighbours, and 1 if each meets the other's second
};

struct RegionTour {
  std::int32_t region = 0;
  std::int64_t evaluations = 0;
  Cost gain = 0;
  // The region's cities by their numbers in it, from the first to the last. Empty if the tour is unchanged.
  std::vector<int> order = {};
  // Each costs no more than the gain, and no two share an edge.
  std::vector<Exchange> exchanges = {};
};

inline void put_region_tour(ByteWriter& writer, const RegionTour& tour) {
  writer.put(tour.region)
      .put(tour.evaluations)
      .put(tour.gain)
      .put_array(tour.order)
      .put_array(tour.exchanges);
}

inline RegionTour get_region_tour(ByteReader& reader) {
  return {reader.get<std::int32_t>(), reader.get<std::int64_t>(), reader.get<Cost>(), reader.get_array<int>(),
          reader.get_array<Exchange>()};
}

}  // namespace Atoll::tsp
