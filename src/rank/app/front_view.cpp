#include <fmt/core.h>

#include <algorithm>

#include "app/report/chart.hpp"
#include "rank/app/views.hpp"

namespace Atoll::rank {

std::string front_cards(const Json& result) {
  if (!result.contains("front") || result.at("front").at("points").empty()) return "";
  const Json& front = result.at("front");
  const Json& points = front.at("points");
  const auto fitness = result.at("fitness").get<std::string>();
  std::string feature = front.at("secondary").get<std::string>();
  if (feature.starts_with('-')) feature.erase(0, 1);
  const char* const shown = points.at(0).contains("test")    ? "test"
                            : points.at(0).contains("valid") ? "valid"
                                                             : "train";
  const auto place_of = [](const Json& point, const char* part) {
    return Point{point.at(part).at("secondary").get<double>(), point.at(part).at("fitness").get<double>()};
  };

  std::vector<Series> series{
      {"model.json", {place_of(points.at(front.at("chosen").get<std::size_t>()), shown)}, Mark::kSpot},
      {"the front", {}, Mark::kDots}};
  std::vector<std::vector<std::string>> rows{{"Model", fitness, "Change", feature}};
  for (const Json& point : points) {
    const Point place = series[1].points.emplace_back(place_of(point, shown));
    rows.push_back({point.at("model").get<std::string>(), fmt::format("{:.4f}", place.y),
                    fmt::format("{:+.4f}", place.y - series[1].points.front().y), html::number(place.x)});
  }
  return html::card(
             fmt::format("Relevance against {}, in {}", feature, shown),
             xy_chart(series, {"discounted sum of " + feature}, {fitness}) +
                 html::paragraph(
                     "Export any of these models, or resume with rank.give_up set to the fitness that you "
                     "will give up. That is measured on the queries that chose the models.")) +
         html::card("The models of the front", html::table(rows));
}

}  // namespace Atoll::rank
