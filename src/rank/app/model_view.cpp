#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/report/chart.hpp"
#include "app/report/html.hpp"
#include "rank/app/views.hpp"

namespace Atoll::rank {
namespace {

constexpr std::size_t kMaxWeights = 24;
constexpr std::size_t kMaxCurves = 12;
constexpr std::size_t kLongestName = 14;

struct Feature {
  std::string name;
  double influence = 0;
  double weight = 0;
  std::vector<Point> curve;  // empty in a linear model
};

// The most influential first.
std::vector<Feature> features_of(const Model& model) {
  std::vector<Feature> features;
  for (const Term& term : model.terms) {
    const std::string name = model.feature_names.empty() ? fmt::format("feature {}", term.feature)
                                                         : model.feature_names[term.feature];
    Feature& feature = features.emplace_back(Feature{name, term.influence, term.weight, {}});
    for (std::size_t knot = 0; knot < term.knots.size(); ++knot)
      feature.curve.push_back({term.knots[knot], term.values[knot]});
  }
  std::ranges::stable_sort(features, std::greater(), &Feature::influence);
  return features;
}

std::string shortened(const std::string& name) {
  std::size_t end = kLongestName;
  while (end < name.size() && (name[end] & 0xC0) == 0x80) ++end;  // of a character
  return end < name.size() ? name.substr(0, end) + "…" : name;
}

std::string weights_card(const std::vector<Feature>& features) {
  std::vector<Bar> bars;
  std::vector<std::vector<std::string>> rows{{"Feature", "Weight", "Influence"}};
  for (const Feature& feature : features) {
    if (bars.size() < kMaxWeights) {
      bars.push_back({shortened(feature.name), std::copysign(feature.influence, feature.weight)});
    }
    rows.push_back({feature.name, html::number(feature.weight), html::number(feature.influence, 3)});
  }
  return html::card(
      "Feature weights",
      html::paragraph(fmt::format("The {} most influential of {}: each weight times its feature's spread.",
                                  bars.size(), features.size())) +
          bar_chart(bars) + html::folded("All weights, on raw features", html::table(rows)),
      html::Width::kTall);
}

std::string curves_card(const std::vector<Feature>& features) {
  const std::size_t shown = std::min(kMaxCurves, features.size());
  std::string charts;
  for (std::size_t i = 0; i < shown; ++i) {
    charts += line_chart({{features[i].name, features[i].curve}}, features[i].name, Scale::kLinear,
                         ChartSize::kSmall);
  }
  return html::card("Feature curves",
                    html::paragraph(fmt::format("What each value adds to the score, for the {} most "
                                                "influential features of {}.",
                                                shown, features.size())) +
                        "<div class=\"panels\">" + charts + "</div>",
                    html::Width::kFull);
}

// One row for the model and one for each baseline, on each part of the data.
std::string metrics_card(const Json& result) {
  const Json baselines = result.value("baselines", Json::object());
  std::vector<std::vector<std::string>> rows{{"Scorer", "Data"}};
  std::vector<std::string> metrics;
  for (const Json& of_part : result.at("metrics")) {
    for (const auto& metric : of_part.items()) {
      if (std::ranges::count(metrics, metric.key()) == 0) metrics.push_back(metric.key());
    }
  }
  rows[0].insert(rows[0].end(), metrics.begin(), metrics.end());

  const auto add_row = [&](std::string scorer, const std::string& split, const Json& values) {
    std::ranges::replace(scorer, '_', ' ');
    std::vector<std::string>& row = rows.emplace_back(std::vector{scorer, split});
    for (const std::string& metric : metrics) {
      row.push_back(values.contains(metric) ? fmt::format("{:.4f}", values.at(metric).get<double>()) : "");
    }
  };
  for (const char* const split : {"test", "folds", "valid", "train"}) {
    if (result.at("metrics").contains(split)) add_row("this model", split, result.at("metrics").at(split));
    for (const auto& baseline : baselines.items()) {
      if (baseline.value().contains(split)) add_row(baseline.key(), split, baseline.value().at(split));
    }
  }
  return html::card("Metrics", html::table(rows) + html::paragraph(result.value("convention", "")),
                    html::Width::kFull);
}

std::string runs_card(const std::vector<Feature>& runs) {
  std::vector<Bar> bars;
  bars.reserve(runs.size());
  for (const Feature& run : runs) bars.push_back({shortened(run.name), run.weight});
  return html::card("Weights of the runs", bar_chart(bars));
}

std::string bias_card(const Json& result) {
  if (!result.contains("position_bias")) return "";
  Series bias{"bias", {}};
  for (const Json& value : result.at("position_bias").at("by_position"))
    bias.points.push_back({static_cast<double>(bias.points.size() + 1), value.get<double>()});
  const bool is_given = result.at("position_bias").at("source") == "given";
  return html::card("Position bias",
                    line_chart({bias}, "position") +
                        html::paragraph(fmt::format(
                            "How likely a result is to be looked at, {}. Clicks are corrected for it.",
                            is_given ? "as you gave it" : "as the log shows it")));
}

std::string model_card(const Json& result, const Model& model) {
  if (model.kind == ModelKind::kFormula) return formula_card(result, model.formula);
  const std::vector<Feature> features = features_of(model);
  if (model.kind == ModelKind::kFusion) return runs_card(features);
  return features.empty() || features.front().curve.empty() ? weights_card(features) : curves_card(features);
}

}  // namespace

std::string model_cards(const Json& result, const Model& model) {
  return comparison_cards(result) + front_cards(result) + model_card(result, model) + bias_card(result) +
         metrics_card(result);
}

}  // namespace Atoll::rank
