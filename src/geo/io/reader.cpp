#include "geo/io/reader.hpp"

#include <fmt/core.h>

#include "cluster/threads.hpp"
#include "geo/io/coordinate_columns.hpp"
#include "geo/io/distances.hpp"
#include "geo/io/formats.hpp"
#include "io/json.hpp"
#include "io/npy.hpp"
#include "io/table.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::geo {
namespace {

// Every pair of 16,000 places. A longer list would pass the limit on a file's size first.
constexpr std::size_t kMaxPairRows = std::size_t{1} << 28;

ParseResult read_table(std::string_view text, const std::filesystem::path& file, const ReadOptions& options) {
  if (trim(text).empty()) throw InputError(file, "the file is empty; give it one place a row");
  Table table(text, file,
              [](const Row& row) { return names_coordinates(row) ? kProofOfHeader : int{names_ends(row)}; });
  if (table.body().empty() && !table.header().cells.empty())
    table.fail(table.header(), "no places follow the header; give one a row");
  if (table.body().empty()) {
    throw InputError(file,
                     "no row has two numbers; give a TSPLIB file, a distance matrix, or points as plain "
                     "numbers, with any degrees in decimals");
  }
  if (table.body().front().width() > kMaxMatrixPlaces + 1) table.fail(table.body().front(), matrix_limit());
  const ParallelLoop on_all_threads = [&](std::int64_t count, const std::function<void(std::int64_t)>& body) {
    parallel_for(options.threads, count, [&](std::int64_t item, int /*thread*/) { body(item); });
  };
  table.read_all(may_be_long_list(table, options) ? kMaxPairRows : kMaxPlaces, on_all_threads);

  if (std::optional<ParseResult> matrix = read_matrix_table(table, options)) return std::move(*matrix);
  if (std::optional<ParseResult> pairs = read_pair_table(table, options)) return std::move(*pairs);
  return read_point_table(table, options);
}

ParseResult read_any(std::string bytes, const std::filesystem::path& file, const ReadOptions& options,
                     const OwnFormats& read_own_format) {
  if (is_npy(bytes)) return read_array(parse_npy(bytes, file), "a NumPy array", file, options);
  const std::string text = Decoder(options.encoding, file).decode(std::move(bytes), /*is_last=*/true);
  if (std::optional<ParseResult> own = read_own_format(text)) return std::move(*own);
  return looks_like_json(text) ? read_json_places(text, file, options) : read_table(text, file, options);
}

}  // namespace

ParseResult parse_places(std::string bytes, const std::filesystem::path& file, const ReadOptions& options,
                         const OwnFormats& read_own_format) {
  ParseResult result = read_any(std::move(bytes), file, options, read_own_format);
  Places& places = result.places;
  if (options.norm) {
    if (places.norm != Norm::kEuclidean) {
      throw InputError(file, fmt::format("this is read as {}, and {} is for x and y; remove the key",
                                         result.as, options.key("distance")));
    }
    places.norm = *options.norm;
  }
  if (places.name.empty())
    places.name = replace_invalid_utf8((file.extension() == ".gz" ? file.stem() : file).stem().string());
  return result;
}

}  // namespace Atoll::geo
