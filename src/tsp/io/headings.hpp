// What the headings of a table of points say of its columns.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "tsp/io/table.hpp"

namespace Atoll::tsp {

using Columns = std::vector<std::size_t>;
using Names = std::initializer_list<std::string_view>;  // in capitals

// The columns that have one of the names, alone or else as a word, as in "Stop latitude (deg)".
Columns columns_named(const Row& header, Names names);

Columns latitudes(const Row& header);
Columns longitudes(const Row& header);

// All that could be x and then all that could be y, or none if either is missing. Likewise on the globe.
Columns plane_columns(const Row& header);
Columns globe_columns(const Row& header);

// Whether a heading with a z in it goes with that of x, as "Pos Z" does with "Pos X".
bool is_height(const Row& header, std::size_t z, std::size_t x);

// The row near the top that names coordinates, or null.
const Row* coordinate_header(const Table& table);

// Whether there is such a row, and it is not the labels of a matrix.
bool names_coordinates(const Table& table);

}  // namespace Atoll::tsp
