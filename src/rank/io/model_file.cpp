// model.json, as docs/reference/ranking-files.md describes it.
#include "rank/io/model_file.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "io/input_file.hpp"
#include "io/json.hpp"
#include "rank/formula/names.hpp"
#include "rank/formula/parser.hpp"
#include "rank/io/rows.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

constexpr int kFormat = 1;
constexpr std::size_t kLargestModel = std::size_t{256} << 20;
constexpr double kLargestNumber = 1e100;  // so that no score overflows
constexpr std::array<std::string_view, 4> kKindNames{"linear", "additive", "formula", "fusion"};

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
  require(value == std::floor(value) && least <= value && value <= most,
          "a feature id or a constant is out of range");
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
  if (model.kind != ModelKind::kAdditive) {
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
  model.needs_double = json.value("needs_double", false);
  model.columns = {json.value("label_column", ""), json.value("query_column", ""),
                   json.value("ignore_columns", std::vector<std::string>())};
  if (!json.contains("columns")) return;
  model.feature_names = json.at("columns").get<std::vector<std::string>>();
  model.feature_names.insert(model.feature_names.begin(), "");
  require(std::ssize(model.feature_names) == model.width, "the columns are not as many as the features");
}

// The features are those that the formula names, whatever the file lists.
void read_formula(const Json& json, Model& model) {
  model.formula = json.at("formula").get<std::string>();
  require(json.at("parameters").is_object(), "the parameters are not an object");
  for (const auto& parameter : json.at("parameters").items()) {
    require(is_identifier(parameter.key()), "a parameter's name is not one");
    model.parameters.push_back({parameter.key(), real(parameter.value())});
  }
  try {
    for (const int id : parse_formula(model).used(Node::Kind::kFeature)) model.terms.push_back({id});
  } catch (const InputError& error) {
    throw std::invalid_argument(error.what());
  }
}

void read_fusion(const Json& json, Model& model) {
  require(model.first_id == 1 && !model.terms.empty() && std::ssize(model.terms) == model.width - 1 &&
              !model.feature_names.empty(),
          "each run needs a name and a weight");
  const auto lowest_and_highest = std::ranges::minmax(model.terms, {}, &Term::weight);
  require(lowest_and_highest.min.weight >= 0 && lowest_and_highest.max.weight > 0,
          "a weight is negative, or all are 0");
  const std::string method = json.at("method").get<std::string>();
  require(method == "min-max" || method == "rrf", "the method is neither min-max nor rrf");
  if (method == "rrf") model.rank_constant = whole(json.at("rank_constant"), 1, kMaxRankConstant);
}

// The members that only some kinds of model have, each on a line.
std::string own_members(const Model& model) {
  Json members = Json::object();
  if (model.kind == ModelKind::kFormula) {
    members = {{"formula", model.formula}, {"parameters", Json::object()}};
    for (const auto& [name, value] : model.parameters) members["parameters"][name] = value;
  } else if (model.kind == ModelKind::kFusion) {
    members["method"] = model.rank_constant ? "rrf" : "min-max";
    if (model.rank_constant) members["rank_constant"] = *model.rank_constant;
  } else {
    members["bias"] = model.bias;
  }
  std::string text;
  for (const auto& member : members.items())
    text += fmt::format("  \"{}\": {},\n", member.key(), json_text(member.value()));
  return text;
}

Model model_from(const Json& json) {
  Model model;
  const auto* const kind = std::ranges::find(kKindNames, json.at("model").get<std::string>());
  require(kind != kKindNames.end(), "the model is not linear, additive, formula or fusion");
  model.kind = static_cast<ModelKind>(kind - kKindNames.begin());
  model.fitness = json.at("fitness").get<std::string>();
  read_training(json.at("training"), model);
  if (model.kind == ModelKind::kFormula) {
    read_formula(json, model);
    return model;
  }
  require(json.at("features").is_array(), "the features are not a list");
  for (const Json& term : json.at("features")) model.terms.push_back(term_from(term, model));
  if (model.kind == ModelKind::kFusion) {
    read_fusion(json, model);
  } else {
    model.bias = real(json.at("bias"));
  }
  return model;
}

}  // namespace

std::string_view name_of(ModelKind kind) { return kKindNames.at(static_cast<std::size_t>(kind)); }

std::string model_to_json(const Model& model) {
  Json training{{"first_id", model.first_id},
                {"last_id", model.width - 1},
                {"labels", {model.labels.lowest, model.labels.highest}},
                {"lowest_score", model.lowest_score}};
  if (!model.feature_names.empty()) {
    training["columns"] = std::vector(model.feature_names.begin() + 1, model.feature_names.end());
  }
  if (model.needs_double) training["needs_double"] = true;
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
    if (model.kind != ModelKind::kFormula) {
      json["influence"] = term.influence;
      json.update(term.knots.empty() ? Json{{"weight", term.weight}}
                                     : Json{{"knots", term.knots}, {"values", term.values}});
    }
    features += (features.empty() ? "\n    " : ",\n    ") + json_text(json);
  }
  return fmt::format(R"({{
  "format": {},
  "model": "{}",
  "fitness": {},
  "training": {},
{}  "features": [{}
  ]
}}
)",
                     kFormat, name_of(model.kind), json_text(model.fitness), json_text(training),
                     own_members(model), features);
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
  options.first_id = model.first_id;
  for (const Term& term : model.terms) options.needed_features.push_back(term.feature);
  options.feature_names = model.feature_names;
  return options;
}

Model read_model(const std::filesystem::path& path) {
  return model_from_json(read_text(path, kAlwaysUtf8, kLargestModel), path);
}

}  // namespace Atoll::rank
