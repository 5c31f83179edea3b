// Any text is either refused as ranking data, or gives whole queries of finite numbers however it is chunked.
#include <cmath>
#include <optional>
#include <span>

#include "rank/io/reader.hpp"
#include "rank/sparse_matrix.hpp"
#include "support/errors.hpp"
#include "tests/fuzz/fuzz_input.hpp"

namespace Atoll::rank {
namespace {

std::optional<std::uint64_t> fingerprint_of(const std::filesystem::path& file, const ReadOptions& options) {
  try {
    const Dataset data = read_dataset(file, options);
    if (data.queries.back().end != data.rows || data.size() != data.rows) std::abort();
    for (const Document& document : data.documents) {
      if (!(document.label >= 0)) std::abort();
      const std::span<const float> values = data.is_sparse() ? sparse_features_of(data, document).values
                                                             : std::span(document.features, data.width);
      for (const float value : values) {
        if (!std::isfinite(value)) std::abort();
      }
    }
    return fingerprint(data, 1);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace
}  // namespace Atoll::rank

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace Atoll;
  const std::filesystem::path file = as_file(as_text(data, size));
  rank::ReadOptions options;
  options.memory = 1 << 17;
  options.chunk_bytes = 1 << 13;  // all of an input
  const auto whole = rank::fingerprint_of(file, options);
  options.chunk_bytes = 16;
  if (rank::fingerprint_of(file, options) != whole) std::abort();

  options.columns = {"2", "1", {"3"}};
  rank::fingerprint_of(file, options);
  options.columns = {"", "", {}, "3"};
  rank::fingerprint_of(file, options);
  options.columns = {"", "", {}, "", "3", "4"};
  rank::fingerprint_of(file, options);
  options.columns = {};

  // As `predict` reads it.
  options.width = 3;
  options.feature_names = {"", "a", "b"};
  options.need_labels = options.need_queries = false;
  options.keep_document_names = true;
  rank::fingerprint_of(file, options);
  return 0;
}
