// TSPLIB files and tables, and all that is done with an instance before the search. The first byte picks the
// options.
#include <numeric>

#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "tsp/graph/reduction.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/io/route_files.hpp"
#include "tsp/trivial.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::tsp;
  if (size == 0) return 0;
  const ReadOptions options{static_cast<TableFormat>(data[0] % 4), (data[0] & 4) != 0 ? "y,1" : "",
                            (data[0] & 8) != 0, "\0\0.,"[data[0] >> 6]};
  try {
    const Instance instance = parse_instance(Atoll::as_text(data + 1, size - 1), "input", options).instance;
    const Route route(instance, (data[0] & 16) != 0);
    Tour tour(instance.size);
    std::iota(tour.begin(), tour.end(), 0);
    const Itinerary itinerary(route, tour);
    route_csv(itinerary);
    if (instance.norm == Norm::kSphere) route_geojson(itinerary);
    if (instance.size > 8 && !trivial_tour(route)) Reduction(route, 1).to_graph(tour);
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
