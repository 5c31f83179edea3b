#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/report/csv_rows.hpp"
#include "app/report/html.hpp"
#include "app/report/map.hpp"
#include "tsp/app/views.hpp"
#include "tsp/io/batch_line.hpp"

namespace Atoll::tsp {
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

std::string drawing_of(std::string_view labelled_line) {
  const BatchLine line = parse_batch_line(labelled_line, TableFormat::kPlane);
  if (line.tour.empty()) return "";
  std::vector<Point> stops;
  for (const int city : line.tour) stops.push_back(line.points[city]);
  if (line.closed) stops.push_back(stops.front());
  const std::vector<GridPoint> places = project_to_grid(std::move(stops), false);
  return fmt::format(R"(<svg viewBox="{}"><path vector-effect="non-scaling-stroke" d="{}"></path></svg>)",
                     view_box(places), path_data(places));
}

// The first few lines of labelled.txt, as far as they are short enough to draw.
std::string tours_card(const std::filesystem::path& file) {
  constexpr int kMaxTours = 6;
  constexpr std::size_t kMaxBytes = 1 << 20;
  std::string text;
  if (std::filesystem::exists(file)) InputFile(file).append_to(text, kMaxBytes);
  Lines lines(std::string_view(text).substr(0, text.rfind('\n') + 1));
  std::string panels;
  for (auto line = lines.next(); line && lines.number() <= kMaxTours; line = lines.next())
    panels +=
        with_origin(fmt::format("{}:{}", file.string(), lines.number()), [&] { return drawing_of(*line); });
  if (panels.empty()) return "";
  return html::card("The first tours", R"(<div class="panels">)" + panels + "</div>", html::Width::kFull);
}

}  // namespace

std::string batch_cards(const std::filesystem::path& folder) {
  CsvRows rows(folder / "lengths.csv");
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
  std::string cards = tours_card(folder / "labelled.txt") +
                      html::card("Instances by length", histogram(std::move(lengths), ""));
  if (has_gaps) cards += html::card("Instances by gap to their reference", histogram(std::move(gaps), "%"));
  return cards +
         html::card("Instances", html::folded(fmt::format("The first {} of lengths.csv", listed.size() - 1),
                                              html::table(listed)));
}

}  // namespace Atoll::tsp
