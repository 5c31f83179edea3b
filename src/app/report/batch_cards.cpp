#include "app/report/batch_cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/report/chart.hpp"
#include "app/report/csv_rows.hpp"
#include "app/report/html.hpp"

namespace Atoll {
namespace {

constexpr int kHistogramBins = 10;
constexpr std::size_t kListedInstances = 100;

// Leaves out the values that are not finite.
std::string histogram(std::vector<double> values, const std::string& unit) {
  std::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty()) return "";
  const auto [lowest, highest] = std::ranges::minmax(values);
  const double width = highest / kHistogramBins - lowest / kHistogramBins;
  if (!(width > 0)) return bar_chart({{html::number(lowest, 4) + unit, static_cast<double>(values.size())}});
  std::vector<Bar> bars(kHistogramBins);
  for (int bin = 0; bin < kHistogramBins; ++bin)
    bars[bin].name = "from " + html::number(lowest + bin * width, 4) + unit;
  for (const double value : values) {
    ++bars[static_cast<int>(std::min((value - lowest) / width, kHistogramBins - 1.0))].value;
  }
  return bar_chart(bars);
}

}  // namespace

std::string length_cards(const std::filesystem::path& file) {
  CsvRows rows(file);
  const bool has_gaps = rows.has("gap");
  std::vector<std::vector<std::string>> listed{{"Instance", "Cities", "Length"}};
  if (has_gaps) listed[0].insert(listed[0].end(), {"Reference", "Gap, %"});
  std::vector<double> lengths;
  std::vector<double> gaps;
  while (rows.next()) {
    const auto cell = [&](const char* name) { return rows.text(rows.column(name)); };
    if (const auto length = parse_real(cell("length"))) lengths.push_back(*length);
    const double percent = has_gaps ? 100 * parse_real(cell("gap")).value_or(NAN) : NAN;
    gaps.push_back(percent);
    if (listed.size() > kListedInstances) continue;
    listed.push_back({as_typed(cell("instance")), cell("cities"), cell("length")});
    if (has_gaps)
      listed.back().insert(listed.back().end(),
                           {cell("reference"), std::isfinite(percent) ? html::number(percent, 3) : ""});
  }
  std::string cards = html::card("Instances by length", histogram(std::move(lengths), ""));
  if (has_gaps) cards += html::card("Instances by gap to their reference", histogram(std::move(gaps), "%"));
  return cards +
         html::card("Instances", html::folded(fmt::format("The first {} of lengths.csv", listed.size() - 1),
                                              html::table(listed)));
}

}  // namespace Atoll
