// Reads an instance in whichever form it comes: TSPLIB, a table, JSON, GeoJSON or .npy. The content decides,
// not the file's name. Faults are InputErrors that name the file and, if it has them, the line.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

// kPairs is an origin-destination list: a row for each pair of cities, with its cost.
enum class TableFormat { kAuto, kPlane, kGlobe, kMatrix, kPairs };

struct ReadOptions {
  TableFormat format = TableFormat::kAuto;
  std::string columns = {};       // names or 1-based numbers, with commas between
  bool exact = false;             // drops TSPLIB's rounding
  char decimal_mark = 0;          // of a table, if the user has named it
  std::optional<Norm> norm = {};  // for points in the plane, in place of the Euclidean one
  int threads = 1;
};

// A column of the input that the search does not use, such as an address.
struct ExtraColumn {
  std::string heading;
  std::vector<std::string> cells;  // by city
};

struct ParseResult {
  Instance instance;
  std::string as;  // how the file was understood, as in "points in columns 2, 3"
  std::vector<std::string> warnings = {};
  std::vector<ExtraColumn> extra_columns = {};
};

// From a file's bytes, decompressed. `file` is for messages and for the instance's name.
ParseResult parse_instance(std::string bytes, const std::filesystem::path& file,
                           const ReadOptions& options = {});
ParseResult read_instance(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace Atoll::tsp
