#include "geo/io/distances.hpp"

#include <fmt/core.h>

#include "geo/completion.hpp"

namespace Atoll::geo {

std::string matrix_limit() {
  return fmt::format("a matrix is limited to {} places; give coordinates", kMaxMatrixPlaces);
}

std::string negative_distance(double distance) {
  return fmt::format("the distance {} is negative; write inf where there is no road", distance);
}

std::string points_or_matrix(const ReadOptions& options) {
  return fmt::format("this could be two points or a matrix; set {} to xy, latlon or matrix",
                     options.key("format"));
}

ParseResult result_from(std::vector<double> distances, std::size_t size, std::string as,
                        const ReadOptions& options) {
  Places places = places_from_matrix(static_cast<int>(size), std::move(distances));
  complete(places, options.checks.accepts("zeros") ? Zeros::kAreCosts : Zeros::kMayPad);
  return {std::move(places), std::move(as)};
}

}  // namespace Atoll::geo
