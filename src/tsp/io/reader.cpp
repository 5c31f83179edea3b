#include "tsp/io/reader.hpp"

#include <fmt/core.h>

#include "geo/io/tsplib_places.hpp"
#include "io/input_file.hpp"
#include "support/errors.hpp"

namespace Atoll::tsp {
namespace {

geo::ParseResult read_tsplib(std::string_view text, const std::filesystem::path& file,
                             const ReadOptions& options, std::vector<Edge>& fixed_edges) {
  if (options.format != TableFormat::kAuto || !options.columns.empty())
    throw InputError(file, "a TSPLIB file says what it holds; remove tsp.format and tsp.columns");
  if (options.norm)
    throw InputError(file, "a TSPLIB file names its own distance; change its EDGE_WEIGHT_TYPE");
  const geo::TsplibDocument document(text, file, options.threads);
  if (const std::string type = document.keyword("TYPE"); !type.empty() && type != "TSP" && type != "ATSP") {
    document.words("TYPE").fail(
        type.find("VRP") != std::string::npos
            ? fmt::format("TYPE {} is a fleet's problem; solve it with `atoll vrp`", quote(type))
            : fmt::format("TYPE {} is not a problem that Atoll solves; give a TSP or ATSP file",
                          quote(type)));
  }
  auto [places, first] = geo::read_tsplib_places(document, options.threads);
  if (document.has("FIXED_EDGES_SECTION")) {
    for (geo::Tokeniser words = document.words("FIXED_EDGES_SECTION"); !words.list_ends();) {
      const int from = words.place(places.size, first);
      fixed_edges.emplace_back(from, words.place(places.size, first));
    }
  }
  if (options.exact) places.rounded = false;
  return {std::move(places),
          first == 0 ? "TSPLIB numbered from 0, which the results number from 1" : "TSPLIB"};
}

}  // namespace

ParseResult parse_instance(std::string bytes, const std::filesystem::path& file, ReadOptions options) {
  options.section = "tsp";
  std::vector<Edge> fixed_edges;
  const auto read_own_format = [&](std::string_view text) -> std::optional<geo::ParseResult> {
    if (!geo::looks_like_tsplib(text)) return std::nullopt;
    return read_tsplib(text, file, options, fixed_edges);
  };
  auto [places, as, extra_columns] = geo::parse_places(std::move(bytes), file, options, read_own_format);
  return {{std::move(places), std::move(fixed_edges)}, as, std::move(extra_columns)};
}

ParseResult read_instance(const std::filesystem::path& file, const ReadOptions& options) {
  return parse_instance(read_bytes(file), file, options);
}

}  // namespace Atoll::tsp
