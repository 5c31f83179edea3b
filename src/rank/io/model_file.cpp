// model.json, as docs/ranking-files.md describes it.
#include "rank/io/model_file.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

#include "io/input_file.hpp"
#include "io/json.hpp"
#include "rank/io/rows.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

constexpr int kFormat = 1;
constexpr std::size_t kLargestModel = std::size_t{256} << 20;
constexpr double kLargestNumber = 1e100;  // so that no score overflows

void require(bool holds, const char* what) {
  if (!holds) throw std::invalid_argument(what);
}

double real(const Json& number) {
  require(number.is_number() && std::abs(number.get<double>()) <= kLargestNumber,
          "a number is not one, or is huge");
  return number.get<double>();
}

int whole(const Json& number, int least, int most) {
  const double value = real(number);
  require(value == std::floor(value) && least <= value && value <= most, "a feature id is out of range");
  return static_cast<int>(value);
}

std::vector<double> reals(const Json& numbers) {
  require(numbers.is_array(), "a list is not one");
  std::vector<double> values;
  for (const Json& number : numbers) values.push_back(real(number));
  return values;
}

Term term_from(const Json& json, const Model& model) {
  Term term{whole(json.at("id"), model.first_id, model.width - 1)};
  require(model.terms.empty() || model.terms.back().feature < term.feature, "the feature ids do not rise");
  term.influence = real(json.value("influence", Json(0)));
  if (model.kind == ModelKind::kLinear) {
    term.weight = real(json.at("weight"));
    return term;
  }
  term.knots = reals(json.at("knots"));
  term.values = reals(json.at("values"));
  require(term.knots.size() >= 2 && term.knots.size() == term.values.size(),
          "a curve needs two knots or more, and a value for each");
  require(std::ranges::adjacent_find(term.knots, std::greater_equal()) == term.knots.end(),
          "the knots do not rise");
  return term;
}

void read_training(const Json& json, Model& model) {
  model.first_id = whole(json.at("first_id"), 0, 1);
  model.width = whole(json.at("last_id"), 0, kHighestFeatureId) + 1;
  const std::vector<double> labels = reals(json.at("labels"));
  require(labels.size() == 2 && 0 <= labels[0] && labels[0] <= labels[1] && labels[1] <= kHighestLabel,
          "the labels are not a range");
  model.labels = {static_cast<float>(labels[0]), static_cast<float>(labels[1])};
  model.lowest_score = real(json.at("lowest_score"));
  model.columns = {json.value("label_column", ""), json.value("query_column", ""),
                   json.value("ignore_columns", std::vector<std::string>())};
  if (!json.contains("columns")) return;
  model.feature_names = json.at("columns").get<std::vector<std::string>>();
  model.feature_names.insert(model.feature_names.begin(), "");
  require(std::ssize(model.feature_names) == model.width, "the columns are not as many as the features");
}

Model model_from(const Json& json) {
  Model model;
  const std::string kind = json.at("model").get<std::string>();
  require(kind == "linear" || kind == "additive", "the model is neither linear nor additive");
  model.kind = kind == "linear" ? ModelKind::kLinear : ModelKind::kAdditive;
  model.fitness = json.at("fitness").get<std::string>();
  model.bias = real(json.at("bias"));
  read_training(json.at("training"), model);
  require(json.at("features").is_array(), "the features are not a list");
  for (const Json& term : json.at("features")) model.terms.push_back(term_from(term, model));
  return model;
}

}  // namespace

std::string model_to_json(const Model& model) {
  Json training{{"first_id", model.first_id},
                {"last_id", model.width - 1},
                {"labels", {model.labels.lowest, model.labels.highest}},
                {"lowest_score", model.lowest_score}};
  if (!model.feature_names.empty()) {
    training["columns"] = std::vector(model.feature_names.begin() + 1, model.feature_names.end());
  }
  if (!model.columns.label.empty()) training["label_column"] = model.columns.label;
  if (!model.columns.query.empty()) training["query_column"] = model.columns.query;
  // With a header, the features' names say as much.
  if (model.feature_names.empty() && !model.columns.ignored.empty())
    training["ignore_columns"] = model.columns.ignored;

  // One line a feature keeps 700 of them readable.
  std::string features;
  for (const Term& term : model.terms) {
    Json json{{"id", term.feature}};
    if (!model.feature_names.empty()) json["name"] = model.feature_names[term.feature];
    json["influence"] = term.influence;
    json.update(term.knots.empty() ? Json{{"weight", term.weight}}
                                   : Json{{"knots", term.knots}, {"values", term.values}});
    features += (features.empty() ? "\n    " : ",\n    ") + json_text(json);
  }
  return fmt::format(R"({{
  "format": {},
  "model": "{}",
  "fitness": {},
  "training": {},
  "bias": {},
  "features": [{}
  ]
}}
)",
                     kFormat, model.kind == ModelKind::kLinear ? "linear" : "additive",
                     json_text(model.fitness), json_text(training), json_text(model.bias), features);
}

Model model_from_json(std::string_view text, const std::filesystem::path& origin) {
  Model model;
  const std::optional<std::string> fault = read_json(text, [&](const Json& json) {
    if (real(json.at("format")) != kFormat) {
      throw InputError(origin,
                       fmt::format("the model has format {} and this version of Atoll reads format {}; use "
                                   "the version that wrote it",
                                   real(json.at("format")), kFormat));
    }
    model = model_from(json);
  });
  if (!fault) return model;
  throw InputError(origin,
                   fmt::format("this is not a model ({}); give the model.json of a ranking run", *fault));
}

ReadOptions options_for(const Model& model) {
  ReadOptions options;
  options.columns = model.columns;
  options.width = model.width;
  options.feature_names = model.feature_names;
  return options;
}

Model read_model(const std::filesystem::path& path) {
  return model_from_json(read_text(path, kLargestModel), path);
}

}  // namespace Atoll::rank
