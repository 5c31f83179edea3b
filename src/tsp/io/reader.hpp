// Reads an instance from TSPLIB, or from any form that geo/io/reader.hpp takes.
#pragma once

#include "geo/io/reader.hpp"
#include "tsp/instance.hpp"

namespace Atoll::tsp {

using geo::ExtraColumn;
using geo::ReadOptions;
using geo::TableFormat;

// As geo::ParseResult.
struct ParseResult {
  Instance instance;
  std::string as;

  std::vector<ExtraColumn> extra_columns = {};
};

ParseResult parse_instance(std::string bytes, const std::filesystem::path& file, ReadOptions options = {});
ParseResult read_instance(const std::filesystem::path& file, const ReadOptions& options = {});

}  // namespace Atoll::tsp
