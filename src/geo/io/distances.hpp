// What the readers of distance matrices share: a triangle that stands for both, and the warnings.
#pragma once

#include <string>
#include <vector>

#include "geo/io/reader.hpp"

namespace Atoll::geo {

// A distance that the file leaves out, or gives as null. Real ones are never negative.
inline constexpr double kNotGiven = -1;

// The refusals of a matrix that is too large, and of an entry below zero.
std::string matrix_limit();
std::string negative_distance(double distance);
// That of two rows of two numbers.
std::string points_or_matrix(const ReadOptions& options);

// Takes `places` rows of distances, and ignores their diagonal. A triangle that is all zeros or all kNotGiven
// is filled from the other; elsewhere kNotGiven means that there is no road.
ParseResult result_from(std::vector<double> distances, std::size_t size, std::string as);

}  // namespace Atoll::geo
