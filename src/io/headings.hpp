// Finds a table's columns by the words of their headings.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/row_reader.hpp"

namespace Atoll {

using Columns = std::vector<std::size_t>;                  // from 0
using Keywords = std::initializer_list<std::string_view>;  // in capitals

// "gpsLat1" gives GPS and LAT.
std::vector<std::string> words_of(std::string_view heading);

// The same for headings that differ only in letter case, blanks, hyphens and underscores.
std::string heading_key(std::string_view name);

// Whether a heading has one of the keywords among its words, as "Stop latitude (deg)" has LATITUDE.
bool mentions(std::string_view heading, Keywords keywords);

// The columns whose heading is one of the keywords or, if there are none, mentions one.
Columns columns_named(const Row& header, Keywords keywords);

// The column that a user means by a heading, in any letter case, or else by a number from 1 to `width`.
std::optional<std::size_t> find_column(const Row& header, std::string_view name_or_number, std::size_t width);

}  // namespace Atoll
