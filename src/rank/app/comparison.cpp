
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "io/csv.hpp"
#include "rank/app/results.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kListedQueries = 10;

double gain_of(const QueryFitness& query) { return query.model - query.reference; }

std::ptrdiff_t count_moved(const Comparison& comparison, int sign) {
  return std::ranges::count_if(comparison.queries,
                               [&](const QueryFitness& query) { return sign * gain_of(query) > 0; });
}

// Those that gained most, or for a sign of -1, lost most.
Json most_moved(const Comparison& comparison, int sign) {
  std::vector<QueryFitness> queries = comparison.queries;
  std::ranges::stable_sort(queries, std::greater(),
                           [&](const QueryFitness& query) { return sign * gain_of(query); });
  queries.resize(std::min<std::size_t>(kListedQueries, count_moved(comparison, sign)));
  Json list = Json::array();
  for (const QueryFitness& query : queries)
    list.push_back({{"query", query.query}, {"model", query.model}, {"baseline", query.reference}});
  return list;
}

bool is_unseen(const Comparison& comparison) {
  return comparison.part == "test" || comparison.part == "folds";
}

// The least biased.
const Comparison& headline_of(const RankResult& result) {
  const auto unseen = std::ranges::find_if(result.comparisons, is_unseen);
  return unseen != result.comparisons.end() ? *unseen : result.comparisons.back();
}

std::string line_for(const Comparison& comparison, std::string reference) {
  std::ranges::replace(reference, '_', ' ');
  std::string line =
      fmt::format("gain over the {} on {}: {:+.4f}", reference, comparison.part, comparison.gain);
  if (!std::isnan(comparison.p_value)) {
    constexpr double kLeastShown = 1e-4;
    line +=
        fmt::format(", 95% interval {:+.4f} to {:+.4f}, p {} {:.2g}", comparison.low, comparison.high,
                    comparison.p_value < kLeastShown ? '<' : '=', std::max(comparison.p_value, kLeastShown));
  }
  line += fmt::format("; of {} queries {} gain and {} lose", comparison.queries.size(),
                      count_moved(comparison, 1), count_moved(comparison, -1));
  return line + (is_unseen(comparison) ? "\n" : " (optimistic: they chose the model; rank.folds is not)\n");
}

}  // namespace

Json comparison_fields(const RankResult& result) {
  const Comparison& headline = headline_of(result);
  Json fields{{"baseline", result.compared_with}, {"part", headline.part}};
  for (const Comparison& comparison : result.comparisons) {
    fields[comparison.part] = {
        {"gain", comparison.gain},
        {"interval", {finite_or_null(comparison.low), finite_or_null(comparison.high)}},
        {"p_value", finite_or_null(comparison.p_value)},
        {"queries", comparison.queries.size()},
        {"wins", count_moved(comparison, 1)},
        {"losses", count_moved(comparison, -1)}};
  }
  fields["most_gained"] = most_moved(headline, 1);
  fields["most_lost"] = most_moved(headline, -1);
  return fields;
}

std::string comparison_text(const RankResult& result) {
  std::string text;
  for (const Comparison& comparison : result.comparisons) {
    if (is_unseen(comparison) || &comparison == &headline_of(result))
      text += line_for(comparison, result.compared_with);
  }
  return text;
}

std::string per_query_table(const RankResult& result) {
  std::string csv = "part,query,model,baseline,gain\n";
  for (const Comparison& comparison : result.comparisons) {
    for (const QueryFitness& query : comparison.queries) {
      fmt::format_to(std::back_inserter(csv), "{},{},{:.9g},{:.9g},{:.9g}\n", comparison.part,
                     csv_cell(query.query), query.model, query.reference, gain_of(query));
    }
  }
  return csv;
}

}  // namespace Atoll::rank
