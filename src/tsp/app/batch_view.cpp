#include <fmt/core.h>

#include "app/report/batch_cards.hpp"
#include "app/report/html.hpp"
#include "app/report/map.hpp"
#include "io/input_file.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "tsp/app/views.hpp"
#include "tsp/io/batch_line.hpp"

namespace Atoll::tsp {
namespace {

std::string drawing_of(std::string_view labelled_line) {
  const BatchLine line = parse_batch_line(labelled_line);
  if (line.tour.empty() || line.points.empty()) return "";
  std::vector<Point> stops;
  for (const int city : line.tour) stops.push_back(line.points[city]);
  if (line.closed) stops.push_back(stops.front());
  const std::vector<GridPoint> places = project_to_grid(std::move(stops), false);
  return fmt::format(R"(<svg viewBox="{}"><path vector-effect="non-scaling-stroke" d="{}"></path></svg>)",
                     view_box(places), path_data(places));
}

// The first few lines of labelled.txt, as far as they have points and are short enough to draw.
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
  return tours_card(folder / "labelled.txt") + length_cards(folder / "lengths.csv");
}

}  // namespace Atoll::tsp
