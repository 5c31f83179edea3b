#include "tsp/io/reader.hpp"

#include "geo/io/tsplib_document.hpp"
#include "io/input_file.hpp"

namespace Atoll::tsp {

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
