// Instances in every format and encoding, and all that is done with one before the search. The first two
// bytes pick the options.
#include <numeric>

#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"
#include "tsp/graph/reduction.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/io/route_files.hpp"
#include "tsp/io/tour_file.hpp"
#include "tsp/trivial.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll::tsp;
  if (size < 2) return 0;
  constexpr const char* kColumns[] = {"", "", "", "", "", "y,1", "3", "1,2,km"};
  constexpr TableFormat kFormats[] = {TableFormat::kPlane, TableFormat::kGlobe, TableFormat::kMatrix,
                                      TableFormat::kPairs};
  ReadOptions options{
      .columns = kColumns[data[0] % 8], .exact = (data[0] & 8) != 0, .decimal_mark = "\0\0.,"[data[0] >> 6]};
  if (data[1] % 8 >= 4) options.format = kFormats[data[1] % 4];
  if ((data[1] & 128) != 0) options.norm = Norm::kManhattan;
  try {
    const ParseResult parsed =
        parse_instance(std::string(Atoll::as_text(data + 2, size - 2)), "input", options);
    const Instance& instance = parsed.instance;
    const TourSpec spec(instance, (data[0] & 16) != 0);
    Tour tour(instance.size);
    std::iota(tour.begin(), tour.end(), 0);
    const Itinerary itinerary(spec, tour);
    std::string table;
    write_route_csv(itinerary, parsed.extra_columns, 1, [&](std::string_view text) { table += text; });
    if (parse_tour(table, "route.csv", instance.size).tour != tour) std::abort();
    if (instance.norm == Norm::kSphere) write_route_geojson(itinerary, 1, [](std::string_view) {});
    if (instance.size > 8 && !trivial_tour(spec)) Reduction(spec, 1).to_graph(tour);
  } catch (const Atoll::InputError&) {
  }
  return 0;
}
