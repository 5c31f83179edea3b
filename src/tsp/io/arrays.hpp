// A two-dimensional array, from .npy or JSON, as points or as distances.
#pragma once

#include <filesystem>
#include <string>

#include "io/npy.hpp"
#include "tsp/io/reader.hpp"

namespace Atoll::tsp {

// Rows of two or three numbers are points, and a square array is a matrix, in which NaN means no road. Where
// both fit, zeros on the diagonal make it a matrix. `source` names the array for the user.
ParseResult read_array(Array array, const std::string& source, const std::filesystem::path& file,
                       const ReadOptions& options);

}  // namespace Atoll::tsp
