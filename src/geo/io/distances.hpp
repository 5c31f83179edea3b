// What the readers of distance matrices share.
#pragma once

#include <string>
#include <vector>

#include "geo/io/reader.hpp"

namespace Atoll::geo {

// A distance that the file leaves out, or gives as null.
inline constexpr double kNotGiven = std::numeric_limits<double>::quiet_NaN();

// The refusals of a matrix that is too large, and of an entry below zero.
std::string matrix_limit();
std::string negative_distance(double distance);
// That of two rows of two numbers.
std::string points_or_matrix(const ReadOptions& options);

// Takes `size` rows of distances, and completes them in place.
ParseResult result_from(std::vector<double> distances, std::size_t size, std::string as,
                        const ReadOptions& options);

}  // namespace Atoll::geo
