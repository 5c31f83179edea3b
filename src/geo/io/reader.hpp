// Reads places in whichever form they come: a table, JSON, GeoJSON or .npy. The content decides, not the
// file's name. Faults are InputErrors that name the file and, if it has them, the line.
#pragma once

#include <filesystem>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "geo/places.hpp"
#include "io/encoding.hpp"
#include "support/data_checks.hpp"

namespace Atoll::geo {

// kPairs is an origin-destination list: a row for each pair of places, with its cost.
enum class TableFormat { kAuto, kPlane, kGlobe, kMatrix, kPairs };

struct ReadOptions {
  TableFormat format = TableFormat::kAuto;
  std::string columns = {};       // names or 1-based numbers, with commas between
  bool exact = false;             // drops TSPLIB's rounding
  char decimal_mark = 0;          // of a table, if the user has named it
  std::optional<Norm> norm = {};  // for points in the plane, in place of the Euclidean one
  int threads = 1;
  std::string encoding = kDefaultEncoding;
  std::string section = {};      // of the config keys that set the members above
  bool longitude_first = false;  // on the globe, in columns whose names do not say
  DataChecks checks = {};
  std::size_t memory = std::numeric_limits<std::size_t>::max();  // that a matrix may take

  // For messages, as in "SECTION.format" and "SECTION.format=xy".
  std::string key(std::string_view name) const { return checks.key(section + '.' + std::string(name)); }
  std::string setting(std::string_view name, std::string_view value) const {
    return checks.setting(section + '.' + std::string(name), value);
  }
};

// A column of the input that the search does not use, such as an address.
struct ExtraColumn {
  std::string heading;
  std::vector<std::string> cells;  // by place
};

struct ParseResult {
  Places places;
  std::string as;  // how the file was understood, as in "points in columns 2, 3"

  std::vector<ExtraColumn> extra_columns = {};
};

// A problem's reader of its own formats, which returns nothing for a text in any other.
using OwnFormats = std::function<std::optional<ParseResult>(std::string_view text)>;

// From a file's bytes, decompressed. `file` is for messages and for the places' name.
ParseResult parse_places(std::string bytes, const std::filesystem::path& file, const ReadOptions& options,
                         const OwnFormats& read_own_format);

}  // namespace Atoll::geo
