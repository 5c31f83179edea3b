#include "tsp/io/headings.hpp"

#include <algorithm>
#include <cctype>
#include <span>
#include <string>

#include "support/text.hpp"

namespace Atoll::tsp {
namespace {

constexpr std::size_t kMaxTitleRows = 50;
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

bool is_axis(std::string_view word) { return word == "X" || word == "Y" || word == "Z"; }

// As in "Visited (Y/N)".
bool buries_axis(std::string_view heading) {
  const std::string words = words_of(heading);
  const std::vector<std::string_view> each = split(trim(words), ' ');
  return !is_axis(each.front()) && std::ranges::any_of(each, is_axis);
}

std::string without_axis(std::string_view heading) {
  const std::string words = words_of(heading);
  std::string rest;
  for (const std::string_view word : split(words, ' ')) {
    if (!is_axis(word)) rest += word;
  }
  return rest;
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

// A letter inside a heading may mean anything, so it counts only if the other axis has the same words round
// it.
Columns plane_columns(const Row& header) {
  const Columns xs = columns_named(header, {"X", "XCOORD", "EASTING"});
  const Columns ys = columns_named(header, {"Y", "YCOORD", "NORTHING"});
  const auto axes_among = [&](Columns columns, const Columns& others) {
    std::erase_if(columns, [&](std::size_t column) {
      return buries_axis(header[column]) && std::ranges::none_of(others, [&](std::size_t other) {
               return without_axis(header[other]) == without_axis(header[column]);
             });
    });
    return columns;
  };
  return both(axes_among(xs, ys), axes_among(ys, xs));
}

bool is_height(const Row& header, std::size_t z, std::size_t x) {
  return without_axis(header[z]).empty() || without_axis(header[z]) == without_axis(header[x]);
}

Columns latitudes(const Row& header) { return columns_named(header, {"LAT", "LATITUDE", "LATITUD"}); }
Columns longitudes(const Row& header) {
  return columns_named(header, {"LON", "LNG", "LONG", "LONGITUDE", "LONGITUD"});
}
Columns globe_columns(const Row& header) { return both(latitudes(header), longitudes(header)); }

// A title may hold numbers, but not for long. It may speak of coordinates too, so the last such row counts.
const Row* coordinate_header(const Table& table) {
  const Row* header = nullptr;
  int numeric_rows = 0;
  for (const Row& row : std::span(table.rows()).first(std::min(kMaxTitleRows, table.rows().size()))) {
    if (header != nullptr && row.numbers() > 0) break;
    const bool may_be_header = numeric_rows == 0 || row.numbers() == 0;
    if (may_be_header && (!plane_columns(row).empty() || !globe_columns(row).empty())) {
      header = &row;
    } else if (row.numbers() >= 2 && ++numeric_rows > 1) {
      break;
    }
  }
  return header;
}

bool names_coordinates(const Table& table) {
  const Row* const header = coordinate_header(table);
  if (header == nullptr) return false;
  // Cities of a labelled matrix may be called X and Y.
  return header == &table.rows().back() || std::ranges::count(header->cells, header[1][0]) == 0 ||
         header[1][0].empty();
}

}  // namespace Atoll::tsp
