// What the tests of instance files share.
#pragma once

#include <numeric>

#include "tests/common/testing.hpp"
#include "tsp/checks.hpp"
#include "tsp/io/reader.hpp"
#include "tsp/itinerary.hpp"

namespace Atoll::tsp {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline ParseResult parse(std::string_view text, const ReadOptions& options = {}) {
  return parse_instance(std::string(text), "in", options);
}

inline Instance read(std::string_view text, const ReadOptions& options = {}) {
  return parse(text, options).instance;
}

// Read, and then through the solvers' door.
inline Instance checked(std::string_view text, const ReadOptions& options = {}) {
  Instance instance = read(text, options);
  Options solving;
  solving.accept = options.checks.accepted;
  solving.door = Door::kKeys;
  checked_spec(instance, solving);
  return instance;
}

inline ReadOptions accepting(const std::string& check) { return {.checks = {{check}}}; }

inline Tour in_file_order(const Instance& instance) {
  Tour tour(instance.size);
  std::iota(tour.begin(), tour.end(), 0);
  return tour;
}

inline double length_in_file_order(const Instance& instance) {
  return static_cast<double>(Itinerary(TourSpec(instance), in_file_order(instance)).length());
}

}  // namespace Atoll::tsp
