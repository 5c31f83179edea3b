#include "tsp/headings.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>

#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::size_t kMostTitleRows = 50;
constexpr std::size_t kTellingName = 7;  // so long that it counts even inside a word

// In capitals, with spaces between: "gpsLat1" gives "GPS LAT ".
std::string words_of(std::string_view heading) {
  std::string words;
  for (const unsigned char letter : heading) {
    if (!words.empty() && std::islower(static_cast<unsigned char>(words.back())) != 0 &&
        std::isupper(letter) != 0)
      words += ' ';
    words += letter < 0x80 && std::isalpha(letter) == 0 ? ' ' : static_cast<char>(letter);
  }
  return to_upper(words);
}

Columns both(Columns first, const Columns& second) {
  if (first.empty() || second.empty() || first == second) return {};
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace

Columns columns_named(const Row& header, Names names) {
  Columns whole;
  Columns partial;
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    const std::string words = words_of(header[column]);
    for (const std::string_view name : names) {
      if (trim(words) == name) whole.push_back(column);
      const bool telling = name.size() >= kTellingName && words.find(name) != std::string::npos;
      if ((telling || std::ranges::count(split(words, ' '), name) > 0) &&
          std::ranges::count(partial, column) == 0)
        partial.push_back(column);
    }
  }
  return whole.empty() ? partial : whole;
}

Columns plane_columns(const Row& header) {
  return both(columns_named(header, {"X", "XCOORD", "EASTING"}),
              columns_named(header, {"Y", "YCOORD", "NORTHING"}));
}

Columns latitudes(const Row& header) { return columns_named(header, {"LAT", "LATITUDE", "LATITUD"}); }
Columns longitudes(const Row& header) {
  return columns_named(header, {"LON", "LNG", "LONG", "LONGITUDE", "LONGITUD"});
}
Columns globe_columns(const Row& header) { return both(latitudes(header), longitudes(header)); }

// A title may hold numbers, but not for long.
const Row* coordinate_header(const Table& table) {
  int numeric_rows = 0;
  for (const Row& row : std::span(table.rows()).first(std::min(kMostTitleRows, table.rows().size()))) {
    const bool may_be_header = numeric_rows == 0 || row.numbers() == 0;
    if (may_be_header && (!plane_columns(row).empty() || !globe_columns(row).empty())) return &row;
    if (row.numbers() >= 2 && ++numeric_rows > 1) break;
  }
  return nullptr;
}

bool names_coordinates(const Table& table) {
  const Row* const header = coordinate_header(table);
  if (header == nullptr) return false;
  // Cities of a labelled matrix may be called X and Y.
  return header == &table.rows().back() || std::ranges::count(header->cells, header[1][0]) == 0 ||
         header[1][0].empty();
}

}  // namespace Atoll::tsp
