// The choice of the four edges that a kick of chained Lin-Kernighan replaces.
#pragma once

#include <array>
#include <optional>

#include "kernels/common/random.hpp"
#include "tsp/local/reversible_tour.hpp"
#include "tsp/local/search_graph.hpp"

namespace Atoll::tsp {

struct DoubleBridge {
  std::array<int, 4> cuts{};  // the positions before the edges, rising
  // The descent that follows should at first add only lighter candidates than this, or it would undo the
  // kick.
  Cost weight_limit = kForbidden;
};

// Returns nothing if it drew no four different edges that may be removed.
std::optional<DoubleBridge> draw_double_bridge(const SearchGraph& graph, const ReversibleTour& tour,
                                               Random& random);

}  // namespace Atoll::tsp
