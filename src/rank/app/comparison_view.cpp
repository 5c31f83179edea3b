#include <fmt/core.h>

#include <algorithm>

#include "app/report/html.hpp"
#include "rank/app/views.hpp"

namespace Atoll::rank {
namespace {

std::string signed_gain(const Json& gain) {
  return gain.is_null() ? "" : fmt::format("{:+.4f}", gain.get<double>());
}

// Earlier results have none.
std::string mean_loss(const Json& test) {
  return test.contains("mean_loss") ? fmt::format("{:.4f}", test.at("mean_loss").get<double>()) : "";
}

std::string reference_of(const Json& comparison) {
  std::string reference = comparison.at("baseline").get<std::string>();
  std::ranges::replace(reference, '_', ' ');
  return reference;
}

std::string gains_table(const Json& comparison) {
  std::vector<std::vector<std::string>> rows{
      {"Data", "Gain", "95% interval", "p", "Queries", "Gained", "Lost", "Mean loss"}};
  for (const char* const part : {"test", "folds", "valid", "train"}) {
    if (!comparison.contains(part)) continue;
    const Json& test = comparison.at(part);
    const Json& interval = test.at("interval");
    const bool is_tested = !test.at("p_value").is_null();
    const auto count = [&](const char* field) { return html::number(test.at(field).get<double>()); };
    rows.push_back({part, signed_gain(test.at("gain")),
                    is_tested ? signed_gain(interval.at(0)) + " to " + signed_gain(interval.at(1)) : "",
                    is_tested ? fmt::format("{:.2g}", test.at("p_value").get<double>()) : "",
                    count("queries"), count("wins"), count("losses"), mean_loss(test)});
  }
  return html::table(rows);
}

std::string results_table(const Json& query) {
  const Json before = query.value("before", Json::array());
  const Json after = query.value("after", Json::array());
  std::vector<std::vector<std::string>> rows{{"Before", "Label", "After", "Label"}};
  for (std::size_t rank = 0; rank < std::max(before.size(), after.size()); ++rank) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Json* const results : {&before, &after}) {
      const bool has_one = rank < results->size();
      row.push_back(has_one ? results->at(rank).at("document").get<std::string>() : "");
      row.push_back(has_one ? html::number(results->at(rank).at("label").get<double>(), 2) : "");
    }
  }
  return rows.size() > 1 ? html::table(rows) : "";
}

std::string queries_card(const std::string& title, const Json& queries) {
  std::string list;
  for (const Json& query : queries) {
    const std::string summary =
        fmt::format("{}: from {:.3f} to {:.3f}", query.value("text", query.at("query").get<std::string>()),
                    query.at("baseline").get<double>(), query.at("model").get<double>());
    list += html::folded(summary, results_table(query), /*is_open=*/list.empty());
  }
  return html::card(title, list.empty() ? html::paragraph("None.") : list);
}

}  // namespace

html::Figures gain_figures(const Json& result) {
  if (!result.contains("comparison")) return {};
  const Json& comparison = result.at("comparison");
  const auto part = comparison.at("part").get<std::string>();
  const Json& test = comparison.at(part);
  html::Figures figures{
      {fmt::format("Gain over the {}, in {}", reference_of(comparison), part), signed_gain(test.at("gain"))},
      {"Queries that lose", html::number(test.at("losses").get<double>()) + " of " +
                                html::number(test.at("queries").get<double>())}};
  if (test.contains("mean_loss")) figures.emplace_back("Mean loss", mean_loss(test));
  return figures;
}

std::string comparison_cards(const Json& result) {
  if (!result.contains("comparison")) return "";
  const Json& comparison = result.at("comparison");
  const std::string part = comparison.at("part").get<std::string>();
  return html::card("Gain over the " + reference_of(comparison),
                    gains_table(comparison) +
                        html::paragraph(fmt::format(
                            "In {}, by Student's paired t-test over the queries. Only test and folds are "
                            "unbiased, since the others shaped the model. per-query.csv lists every query.",
                            result.at("fitness").get<std::string>())),
                    html::Width::kFull) +
         queries_card("Queries that gained most, in " + part, comparison.at("most_gained")) +
         queries_card("Queries that lost most, in " + part, comparison.at("most_lost"));
}

}  // namespace Atoll::rank
