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

// Their step for a text in TSPLIB's format. The nodes are numbered from 1, or from 0 if one of them is.
geo::ParseResult read_tsplib(std::string_view text, const std::filesystem::path& file,
                             const ReadOptions& options, std::vector<Edge>& fixed_edges);

}  // namespace Atoll::tsp
