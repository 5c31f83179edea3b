#include "tsp/io/reader.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cluster/threads.hpp"
#include "io/input_file.hpp"
#include "io/json.hpp"
#include "io/npy.hpp"
#include "io/table.hpp"
#include "support/errors.hpp"
#include "tsp/io/arrays.hpp"
#include "tsp/io/coordinate_columns.hpp"
#include "tsp/io/distances.hpp"
#include "tsp/io/json_instance.hpp"
#include "tsp/io/matrix_table.hpp"
#include "tsp/io/pair_table.hpp"
#include "tsp/io/point_table.hpp"
#include "tsp/io/tsplib.hpp"
#include "tsp/io/tsplib_document.hpp"

namespace Atoll::tsp {
namespace {

// Every pair of 16,000 cities. A longer list would pass the limit on a file's size first.
constexpr std::size_t kMaxPairRows = std::size_t{1} << 28;

ParseResult read_table(std::string_view text, const std::filesystem::path& file, const ReadOptions& options) {
  if (trim(text).empty()) throw InputError(file, "the file is empty; give it one city a row");
  Table table(text, file,
              [](const Row& row) { return names_coordinates(row) ? kProofOfHeader : int{names_ends(row)}; });
  if (table.body().empty() && !table.header().cells.empty())
    table.fail(table.header(), "no cities follow the header; give one a row");
  if (table.body().empty()) {
    throw InputError(file,
                     "no row has two numbers; give a TSPLIB file, a distance matrix, or points as plain "
                     "numbers, with any degrees in decimals");
  }
  if (table.body().front().width() > kMaxMatrixCities + 1) table.fail(table.body().front(), matrix_limit());
  const ParallelLoop on_all_threads = [&](std::int64_t count, const std::function<void(std::int64_t)>& body) {
    parallel_for(options.threads, count, [&](std::int64_t item, int /*thread*/) { body(item); });
  };
  table.read_all(may_list_pairs(table, options) ? kMaxPairRows : kMaxCities, on_all_threads);

  if (std::optional<ParseResult> matrix = read_matrix_table(table, options)) return std::move(*matrix);
  if (std::optional<ParseResult> pairs = read_pair_table(table, options)) return std::move(*pairs);
  return read_point_table(table, options);
}

ParseResult read_any(std::string bytes, const std::filesystem::path& file, const ReadOptions& options) {
  if (is_npy(bytes)) return read_array(parse_npy(bytes, file), "a NumPy array", file, options);
  const Text text = decode_file(std::move(bytes), file);
  ParseResult result = looks_like_tsplib(text.utf8) ? read_tsplib(text.utf8, file, options)
                       : looks_like_json(text.utf8) ? read_json_instance(text.utf8, file, options)
                                                    : read_table(text.utf8, file, options);
  if (text.encoding_assumed && (!result.instance.names.empty() || !result.extra_columns.empty()))
    result.warnings.emplace_back(kEncodingAssumed);
  return result;
}

}  // namespace

ParseResult parse_instance(std::string bytes, const std::filesystem::path& file, const ReadOptions& options) {
  ParseResult result = read_any(std::move(bytes), file, options);
  Instance& instance = result.instance;
  if (options.norm) {
    if (instance.norm != Norm::kEuclidean) {
      throw InputError(
          file,
          fmt::format("this is read as {}, and tsp.distance is for x and y; remove the key", result.as));
    }
    instance.norm = *options.norm;
  }
  if (instance.name.empty())
    instance.name = to_utf8((file.extension() == ".gz" ? file.stem() : file).stem().string());
  return result;
}

ParseResult read_instance(const std::filesystem::path& file, const ReadOptions& options) {
  return parse_instance(read_bytes(file), file, options);
}

}  // namespace Atoll::tsp
