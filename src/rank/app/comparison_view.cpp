#include <fmt/core.h>

#include <algorithm>

#include "app/report/html.hpp"
#include "rank/app/views.hpp"

namespace Atoll::rank {
namespace {

std::string signed_gain(const Json& gain) {
  return gain.is_null() ? "" : fmt::format("{:+.4f}", gain.get<double>());
}

std::string gains_table(const Json& comparison) {
  std::vector<std::vector<std::string>> rows{
      {"Data", "Gain", "95% interval", "p", "Queries", "Gained", "Lost"}};
  for (const char* const part : {"test", "folds", "valid", "train"}) {
    if (!comparison.contains(part)) continue;
    const Json& test = comparison.at(part);
    const Json& interval = test.at("interval");
    const bool is_tested = !test.at("p_value").is_null();
    const auto count = [&](const char* field) { return html::number(test.at(field).get<double>()); };
    rows.push_back({part, signed_gain(test.at("gain")),
                    is_tested ? signed_gain(interval.at(0)) + " to " + signed_gain(interval.at(1)) : "",
                    is_tested ? fmt::format("{:.2g}", test.at("p_value").get<double>()) : "",
                    count("queries"), count("wins"), count("losses")});
  }
  return html::table(rows);
}

std::string queries_card(const std::string& title, const Json& queries) {
  std::vector<std::vector<std::string>> rows{{"Query", "Before", "After", "Change"}};
  for (const Json& query : queries) {
    const double before = query.at("baseline").get<double>();
    const double after = query.at("model").get<double>();
    rows.push_back({query.at("query").get<std::string>(), fmt::format("{:.4f}", before),
                    fmt::format("{:.4f}", after), signed_gain(after - before)});
  }
  return html::card(title, rows.size() > 1 ? html::table(rows) : html::paragraph("None."));
}

}  // namespace

std::string comparison_cards(const Json& result) {
  if (!result.contains("comparison")) return "";
  const Json& comparison = result.at("comparison");
  std::string reference = comparison.at("baseline").get<std::string>();
  std::ranges::replace(reference, '_', ' ');
  const std::string part = comparison.at("part").get<std::string>();
  return html::card("Gain over the " + reference,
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
