#include "rank/io/label_order.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "rank/documents.hpp"

namespace Atoll::rank {
namespace {

constexpr double kSortedShare = 0.9;       // of the queries whose labels differ
constexpr std::size_t kMinRowsSorted = 8;  // fewer are often sorted by chance
constexpr double kNotableGain = 0.005;     // of the metric

}  // namespace

bool is_sorted_by_label(const Dataset& data) {
  int mixed = 0;
  int sorted = 0;
  std::size_t sorted_rows = 0;
  for (const Query& query : data.queries) {
    const std::span<const Document> documents = documents_of(data, query);
    const bool descends = std::ranges::is_sorted(documents, std::greater(), &Document::label);
    if (descends && documents.front().label == documents.back().label) continue;
    ++mixed;
    sorted += descends ? 1 : 0;
    sorted_rows += descends ? documents.size() : 0;
  }
  return sorted_rows >= kMinRowsSorted && sorted >= kSortedShare * mixed;
}

std::optional<std::string> label_order_warning(const Dataset& data, std::span<const double> scores,
                                               const Metric& metric, EmptyQueries empty) {
  const auto value_with = [&](Ties ties) {
    return evaluate(data, scores, std::span(&metric, 1), {empty, ties}, label_range(data)).front();
  };
  const double as_sorted = value_with(Ties::kFileOrder);
  const double worst_first = value_with(Ties::kWorstFirst);
  if (as_sorted - worst_first < kNotableGain) return std::nullopt;
  return fmt::format(
      "{}: the rows are sorted by label, and tied scores keep that order: {} is {:.3f}, but {:.3f} with the "
      "worst of each tie first; shuffle each query's rows, or use `atoll metrics --ties worst`",
      data.path.string(), name_of(metric), as_sorted, worst_first);
}

}  // namespace Atoll::rank
