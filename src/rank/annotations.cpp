// What a data set may know of its rows besides their features and labels: weights, and exposures.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "rank/documents.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// So that sums of squares neither overflow nor vanish.
constexpr double kLargestWeight = 1e30;
constexpr float kDeepestPosition = 10'000;

void check_count(const Dataset& data, std::size_t count, const char* what) {
  if (count == static_cast<std::size_t>(data.rows)) return;
  throw InputError(data.path,
                   fmt::format("there are {} {} for {} rows; give one for each", count, what, data.rows));
}

std::optional<std::string> fault_of(const Exposure& row) {
  if (!(0 <= row.position && row.position <= kDeepestPosition))
    return fmt::format("the position {}; give one from 1 to {}", row.position, kDeepestPosition);
  if (!(0 <= row.clicks && row.clicks <= row.impressions && std::isfinite(row.impressions))) {
    return fmt::format(
        "{} click(s) on {} impression(s); name the impressions' column, and count at most one click on each",
        row.clicks, row.impressions);
  }
  return std::nullopt;
}

}  // namespace

void set_weights(Dataset& data, const std::vector<double>& weights) {
  check_count(data, weights.size(), "weights");
  data.has_weights = true;
  for (Query& query : data.queries) {
    query.weight = weights[data.documents[query.begin].row];
    for (const Document& document : documents_of(data, query)) {
      const double weight = weights[document.row];
      if (weight != 0 && !(1 / kLargestWeight <= weight && weight <= kLargestWeight))
        throw InputError(data.path,
                         fmt::format("the query {} has the weight {}; give 0, or one from {:g} to {:g}",
                                     quote(query.name), weight, 1 / kLargestWeight, kLargestWeight));
      if (weight == query.weight) continue;
      throw InputError(data.path,
                       fmt::format("the query {} has the weights {} and {}; give all of its rows the same",
                                   quote(query.name), query.weight, weight));
    }
  }
  if (std::ranges::max(data.queries, {}, &Query::weight).weight == 0)
    throw InputError(data.path, "every query has the weight 0");
}

void set_exposures(Dataset& data, std::vector<Exposure> exposures) {
  check_count(data, exposures.size(), "positions");
  for (const Query& query : data.queries) {
    for (const Document& document : documents_of(data, query)) {
      if (const auto fault = fault_of(exposures[document.row]))
        throw InputError(data.path, fmt::format("a row of the query {} has {}", quote(query.name), *fault));
    }
  }
  // A row that was never shown may have any position.
  const auto is_shown_first_at_0 = [](const Exposure& row) {
    return row.impressions > 0 && row.position < 0.5F;
  };
  const float shift = std::ranges::any_of(exposures, is_shown_first_at_0) ? 1 : 0;
  for (Exposure& row : exposures) row.position = std::max(std::round(row.position) + shift, 1.0F);
  data.exposures = std::make_shared<const std::vector<Exposure>>(std::move(exposures));
}

}  // namespace Atoll::rank
