#include <cmath>

#include "app/report/chart.hpp"
#include "app/report/html.hpp"
#include "rank/app/views.hpp"

namespace Atoll::rank {
namespace {

// A value this near to a bound, as a share of the range, may be held back by it.
constexpr double kNearBound = 0.001;

double on_scale(const Json& effect, double value) {
  return effect.at("log").get<bool>() ? std::log10(value) : value;
}

std::string bound_reached(const Json& effect) {
  const auto scaled = [&](const char* field) { return on_scale(effect, effect.at(field).get<double>()); };
  const double margin = kNearBound * (scaled("max") - scaled("min"));
  return scaled("value") <= scaled("min") + margin   ? "min"
         : scaled("value") >= scaled("max") - margin ? "max"
                                                     : "";
}

std::string effects_table(const Json& effects) {
  std::vector<std::vector<std::string>> rows{
      {"Parameter", "Start", "Tuned", "Min", "Max", "At a bound", "Effect"}};
  for (const Json& effect : effects) {
    const auto number = [&](const char* field) {
      return effect.at(field).is_null() ? std::string() : html::number(effect.at(field).get<double>(), 4);
    };
    rows.push_back({effect.at("name").get<std::string>(), number("start"), number("value"), number("min"),
                    number("max"), bound_reached(effect), number("gain")});
  }
  return html::table(rows);
}

std::string effect_charts(const Json& effects) {
  std::string charts;
  for (const Json& effect : effects) {
    const std::string name = effect.at("name").get<std::string>();
    std::vector<Point> curve;
    for (const Json& point : effect.at("curve")) {
      const double x = on_scale(effect, point.at(0).get<double>());
      if (std::isfinite(x)) curve.push_back({x, point.at(1).get<double>()});
    }
    if (curve.empty()) continue;
    charts += line_chart({{name, curve}}, effect.at("log").get<bool>() ? "log10 of " + name : name,
                         Scale::kLinear, ChartSize::kSmall);
  }
  return "<div class=\"panels\">" + charts + "</div>";
}

}  // namespace

std::string formula_card(const Json& result, const std::string& formula) {
  const Json& effects = result.at("effects");
  return html::card(
      "Parameters",
      html::code(formula) + effects_table(effects) +
          html::paragraph(
              "The effect is the fitness that is lost if that parameter alone goes back to its start. "
              "A chart shows the fitness across its range. Both are on the data that chose the model, and "
              "with a risk they count the losses as the search does.") +
          effect_charts(effects),
      html::Width::kFull);
}

}  // namespace Atoll::rank
