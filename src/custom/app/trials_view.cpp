#include "custom/app/trials_view.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "app/report/chart.hpp"
#include "app/report/csv_rows.hpp"
#include "custom/app/trial_files.hpp"
#include "custom/minimise.hpp"

namespace Atoll::custom {
namespace {

constexpr std::size_t kMaxDots = 1000;
constexpr std::size_t kMaxPanels = 24;
constexpr std::size_t kMaxListedFailures = 20;
// The worst trials would flatten the rest.
constexpr double kShownShare = 0.95;

struct Dot {
  double trial = 0;
  std::vector<double> parameters = {};  // of the panels
  std::vector<double> objectives = {};
  bool is_feasible = true;
};

// What the charts need of a table of trials.
struct Sample {
  std::vector<Dot> dots;                         // evenly chosen
  std::vector<std::vector<geo::Point>> records;  // for each objective, the best so far wherever it falls
  std::vector<std::vector<std::string>> failures{{"Trial", "Message"}};
};

class TrialsView {
 public:
  TrialsView(const Json& result, const std::filesystem::path& folder)
      : result_(result),
        space_(result.at("space")),
        objectives_(std::clamp(result.at("objectives").get<int>(), 1, static_cast<int>(kObjectives.max))),
        folder_(folder) {
    for (std::size_t index = 0; index < space_.size() && panels_.size() < kMaxPanels; ++index) {
      if (!space_.at(index).contains("permutation")) panels_.push_back(index);
    }
  }

  std::string cards() const {
    const Sample tried = read(kEvaluationsFile, result_.at("evaluations").get<std::size_t>());
    std::string cards = point_card();
    if (const auto size = result_.value("front", std::size_t{0}); size > 0)
      cards += front_cards(read(kFrontFile, size));
    for (int objective = 0; objective < objectives_; ++objective) cards += progress_card(tried, objective);
    for (int objective = 0; objective < objectives_; ++objective) cards += parameters_card(tried, objective);
    if (tried.failures.size() > 1) {
      cards += html::card("Evaluations that failed",
                          html::table(tried.failures) + html::paragraph("evaluations.csv has them all."),
                          html::Width::kFull);
    }
    return cards;
  }

 private:
  std::string name_of_objective(int objective) const {
    return objectives_ == 1 ? "objective" : fmt::format("objective {}", objective + 1);
  }

  std::string subject(int objective) const {
    return (objectives_ == 1 ? "the " : "") + name_of_objective(objective);
  }

  double coordinate_of(const CsvRows& rows, std::size_t parameter) const {
    if (!space_.at(parameter).contains("choices")) return rows.number(1 + parameter);
    const Json& choices = space_.at(parameter).at("choices");
    const std::string cell = rows.text(1 + parameter);
    const auto is_it = [&](const Json& choice) {
      return trim(choice.get<std::string>()) == trim(as_typed(cell));
    };
    return static_cast<double>(
        std::distance(choices.begin(), std::find_if(choices.begin(), choices.end(), is_it)));
  }

  Sample read(const char* file, std::size_t count) const {
    CsvRows rows(folder_ / file);
    const std::size_t first_value = 1 + space_.size();
    const std::size_t seconds = first_value + objectives_ + result_.at("constraints").get<std::uint16_t>();
    rows.require_columns(seconds + 2);
    Sample sample;
    sample.records.resize(objectives_);
    for (std::size_t row = 0; rows.next(); ++row) {
      if (rows.text(first_value).empty()) {
        if (sample.failures.size() <= kMaxListedFailures)
          sample.failures.push_back({rows.text(0), as_typed(rows.text(seconds + 1))});
        continue;
      }
      Dot dot{rows.number(0)};
      for (std::size_t column = first_value + objectives_; column < seconds; ++column)
        dot.is_feasible = dot.is_feasible && rows.number(column) <= 0;
      for (int objective = 0; objective < objectives_; ++objective) {
        const double value = dot.objectives.emplace_back(rows.number(first_value + objective));
        std::vector<geo::Point>& records = sample.records[objective];
        if (!dot.is_feasible || (!records.empty() && records.back().y <= value)) continue;
        if (!records.empty()) records.push_back({dot.trial, records.back().y});
        records.push_back({dot.trial, value});
      }
      if (row % (count / kMaxDots + 1) != 0) continue;
      for (const std::size_t parameter : panels_) dot.parameters.push_back(coordinate_of(rows, parameter));
      sample.dots.push_back(std::move(dot));
    }
    return sample;
  }

  std::string point_card() const {
    const bool is_feasible = result_.contains("answer");
    if (!is_feasible && !result_.contains("nearest")) return "";
    const Json& point = result_.at(is_feasible ? "answer" : "nearest");
    std::vector<std::vector<std::string>> rows{{"Name", "Value"}};
    for (const auto& [name, value] : point.at("parameters").items()) {
      rows.push_back({name, value.is_number()   ? html::number(value.get<double>(), 9)
                            : value.is_string() ? value.get<std::string>()
                                                : json_text(value)});
    }
    for (int objective = 0; objective < objectives_; ++objective)
      rows.push_back({name_of_objective(objective),
                      html::number(point.at("objectives").at(objective).get<double>(), 9)});
    for (std::size_t index = 0; index < point.at("constraints").size(); ++index)
      rows.push_back({fmt::format("constraint {}", index + 1),
                      html::number(point.at("constraints").at(index).get<double>())});
    const char* const title = !is_feasible       ? "No point meets the constraints; this comes nearest"
                              : objectives_ == 1 ? "The best point"
                                                 : "A compromise from the front";
    return html::card(title,
                      html::table(rows) + html::paragraph("Trial " + json_text(point.at("trial")) + "."));
  }

  template <class Across>
  std::vector<Series> dots_of(const Sample& sample, int objective, const Across& across) const {
    std::vector<double> values;
    for (const Dot& dot : sample.dots) values.push_back(dot.objectives[objective]);
    std::ranges::sort(values);
    std::vector<Series> series{{"feasible", {}, Mark::kDots}, {"infeasible", {}, Mark::kDots}};
    for (const Dot& dot : sample.dots) {
      if (dot.objectives[objective] <=
          values[static_cast<std::size_t>(kShownShare * static_cast<double>(values.size()))])
        series[dot.is_feasible ? 0 : 1].points.push_back({across(dot), dot.objectives[objective]});
    }
    if (result_.at("constraints") == 0) return {{"trials", series[0].points, Mark::kDots}};
    return series;
  }

  std::string progress_card(const Sample& tried, int objective) const {
    std::vector<Series> series = dots_of(tried, objective, [](const Dot& dot) { return dot.trial; });
    std::vector<geo::Point> records = tried.records[objective];
    if (!records.empty()) records.push_back({result_.at("evaluations").get<double>(), records.back().y});
    series.push_back({"best so far", records});
    return html::card("Progress of " + subject(objective),
                      line_chart(series, "trial", Scale::kLogarithmicIfWide));
  }

  std::string parameters_card(const Sample& tried, int objective) const {
    if (panels_.empty() || tried.dots.empty()) return "";
    std::string panels;
    for (std::size_t panel = 0; panel < panels_.size(); ++panel) {
      const Json& parameter = space_.at(panels_[panel]);
      const AxisStyle across{parameter.at("name").get<std::string>(),
                             parameter.value("log", false) ? Scale::kLogarithmicIfWide : Scale::kLinear,
                             parameter.value("choices", std::vector<std::string>())};
      const auto series = dots_of(tried, objective, [&](const Dot& dot) { return dot.parameters[panel]; });
      panels +=
          "<div>" + xy_chart(series, across, {"", Scale::kLogarithmicIfWide}, ChartSize::kSmall) + "</div>\n";
    }
    const std::string note = fmt::format(
        "Up to {} trials, evenly chosen and without the worst {:.0f}%{}.", html::number(kMaxDots),
        100 * (1 - kShownShare), panels_.size() < space_.size() ? ", for some of the parameters" : "");
    return html::card("Each parameter against " + subject(objective),
                      "<div class=\"panels\">" + panels + "</div>\n" + html::paragraph(note),
                      html::Width::kFull);
  }

  std::string front_cards(const Sample& front) const {
    const Json& chosen = result_.at("answer").at("objectives");
    std::string cards;
    for (int across = 0; across < objectives_; ++across) {
      for (int up = across + 1; up < objectives_; ++up) {
        std::vector<Series> series{
            {"compromise", {{chosen.at(across).get<double>(), chosen.at(up).get<double>()}}, Mark::kSpot},
            {"front", {}, Mark::kDots}};
        for (const Dot& dot : front.dots)
          series[1].points.push_back({dot.objectives[across], dot.objectives[up]});
        cards +=
            html::card("The front", xy_chart(series, {name_of_objective(across)}, {name_of_objective(up)}));
      }
    }
    return cards;
  }

  const Json& result_;
  const Json& space_;
  int objectives_;
  std::filesystem::path folder_;
  std::vector<std::size_t> panels_;  // their parameters
};

}  // namespace

Captions trial_captions(const Json& result) {
  const std::string caller = result.value("called_by", "program");
  Captions captions{.program = caller == "atoll" ? "atoll" : caller == "python" ? "" : "PROGRAM"};
  if (!result.contains("space")) return captions;
  captions.measure = result.contains("front") ? "Least first objective" : "Objective";
  captions.repeat_condition = ", if the objective always gives a point the same values";
  captions.shows_generations = false;
  if (result.contains("front"))
    captions.first_figures = {{"Points on the front", html::number(result.at("front").get<double>())}};
  captions.more_figures = {{"Failed evaluations", html::number(result.at("failures").get<double>())}};
  return captions;
}

std::string trial_cards(const Json& result, const std::filesystem::path& folder) {
  return result.contains("space") ? TrialsView(result, folder).cards() : "";
}

}  // namespace Atoll::custom
