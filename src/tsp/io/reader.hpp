// Reads a problem in whichever form it comes. Faults are InputErrors that name the file and line.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

enum class TableFormat { kAuto, kPlane, kGlobe, kMatrix };

struct ReadOptions {
  TableFormat format = TableFormat::kAuto;
  std::string columns = {};  // names or 1-based numbers, with commas between
  bool exact = false;        // drops TSPLIB's rounding
  char decimal_mark = 0;     // of a table, if the user has named it
};

struct ParseResult {
  Instance instance;
  std::string as;  // how the file was understood
  std::vector<std::string> warnings = {};
};

ParseResult parse_instance(std::string_view text, const std::filesystem::path& file,
                           const ReadOptions& options = {});
ParseResult read_instance(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace Atoll::tsp
