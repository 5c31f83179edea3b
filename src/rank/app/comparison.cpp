
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "io/csv.hpp"
#include "rank/app/results.hpp"

namespace Atoll::rank {
namespace {

double gain_of(const QueryFitness& query) { return query.model - query.reference; }

std::ptrdiff_t count_moved(const Comparison& comparison, int sign) {
  return std::ranges::count_if(comparison.queries,
                               [&](const QueryFitness& query) { return sign * gain_of(query) > 0; });
}

Json results_list(const std::vector<MovedQuery::Result>& results) {
  Json list = Json::array();
  for (const auto& [document, label] : results) list.push_back({{"document", document}, {"label", label}});
  return list;
}

Json moved_list(const std::vector<MovedQuery>& queries) {
  Json list = Json::array();
  for (const MovedQuery& query : queries) {
    list.push_back({{"query", query.query},
                    {"model", query.model},
                    {"baseline", query.reference},
                    {"before", results_list(query.before)},
                    {"after", results_list(query.after)}});
    if (!query.text.empty()) list.back()["text"] = query.text;
  }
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
  line += fmt::format("; of {} queries {} gain and {} lose; mean loss {:.4f}", comparison.queries.size(),
                      count_moved(comparison, 1), count_moved(comparison, -1), comparison.mean_loss);
  return line +
         (is_unseen(comparison)
              ? "\n"
              : " (optimistic, since these queries chose the model; a test set gives a fair figure)\n");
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
        {"losses", count_moved(comparison, -1)},
        {"mean_loss", comparison.mean_loss}};
  }
  fields["most_gained"] = moved_list(headline.most_gained);
  fields["most_lost"] = moved_list(headline.most_lost);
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
  const bool has_weights = std::ranges::any_of(result.comparisons, [](const Comparison& comparison) {
    return std::ranges::any_of(comparison.queries,
                               [](const QueryFitness& query) { return query.weight != 1; });
  });
  std::string csv =
      has_weights ? "part,query,model,baseline,gain,weight\n" : "part,query,model,baseline,gain\n";
  for (const Comparison& comparison : result.comparisons) {
    for (const QueryFitness& query : comparison.queries) {
      fmt::format_to(std::back_inserter(csv), "{},{},{:.9g},{:.9g},{:.9g}{}\n", comparison.part,
                     csv_cell(query.query), query.model, query.reference, gain_of(query),
                     has_weights ? fmt::format(",{}", query.weight) : "");
    }
  }
  return csv;
}

}  // namespace Atoll::rank
