// The rows of a run or of qrels, whatever their layout. docs/reference/fusion.md gives those.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string_view>

namespace Atoll::rank {

enum class TrecKind { kRun, kQrels };

// The views last until the next row.
struct TrecRow {
  std::string_view query;
  std::string_view document;
  std::optional<double> value;  // a score or a label; a run's row may have only a rank
  std::optional<double> rank;
  std::int64_t line = 0;  // 0 in JSON
};

// Throws InputError, naming the first bad line.
void for_each_trec_row(std::string_view text, const std::filesystem::path& path, TrecKind kind,
                       const std::function<void(const TrecRow&)>& take);

// Whether a text is a run rather than one score a line, or RankLib's three columns.
bool looks_like_run(std::string_view text);

}  // namespace Atoll::rank
