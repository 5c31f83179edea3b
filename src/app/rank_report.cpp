#include "app/rank_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace Atoll {
namespace {

constexpr int kUsualDepth = 10;

class Reporter {
 public:
  Reporter(const RankData& data, const rank::Metric& fitness, rank::EmptyQueries empty, int threads)
      : fitness_(name_of(fitness)),
        metrics_(rank::ranking_metrics(kUsualDepth)),
        convention_{empty},
        labels_(label_range(data.train)),
        threads_(threads),
        parts_{{"train", &data.train}} {
    if (data.valid) parts_.emplace_back("valid", &*data.valid);
    if (data.test) parts_.emplace_back("test", &*data.test);
    if (std::ranges::count(metrics_, fitness) == 0) metrics_.push_back(fitness);
    table_ = fmt::format("{:<28}", fitness_);
    for (const auto& [name, part] : parts_) table_ += fmt::format("{:>10}", name);
    table_ += '\n';
  }

  // Adds a line to the table, and returns all metrics by part.
  Json measure(const std::string& title, const rank::Model& model) {
    Json json;
    table_ += fmt::format("{:<28.27}", title);
    for (const auto& [name, part] : parts_) {
      const std::vector<double> values =
          evaluate(*part, predict(model, *part, threads_), metrics_, convention_, labels_);
      for (std::size_t index = 0; index < values.size(); ++index)
        json[name][name_of(metrics_[index])] = values[index];
      table_ += fmt::format("{:>10.6f}", json[name][fitness_].get<double>());
    }
    table_ += '\n';
    return json;
  }

  Json sizes() const {
    Json json;
    for (const auto& [name, part] : parts_)
      json[name] = {{"rows", part->size()}, {"queries", part->queries.size()}};
    return json;
  }

  std::string convention() const { return describe(convention_, labels_.highest); }
  const std::string& table() const { return table_; }

 private:
  std::string fitness_;
  std::vector<rank::Metric> metrics_;
  rank::Convention convention_;
  rank::LabelRange labels_;
  int threads_;
  std::vector<std::pair<std::string, const rank::Dataset*>> parts_;
  std::string table_;
};

}  // namespace

std::string report_ranking(const RankData& data, const RankModels& models, const rank::Metric& fitness,
                           rank::EmptyQueries empty, int threads, Json& result) {
  Reporter reporter(data, fitness, empty, threads);
  const Json metrics = reporter.measure("model", models.evolved);
  Json baselines = Json::object();
  if (models.seed) baselines["ridge_seed"] = reporter.measure("ridge seed", *models.seed);
  if (models.best_feature) {
    const rank::Term& term = models.best_feature->terms.front();
    const std::vector<std::string>& names = data.train.feature_names;
    const std::string name = names.empty() ? std::to_string(term.feature) : names[term.feature];
    const std::string title = fmt::format("best feature ({}{})", name, term.weight < 0 ? ", negated" : "");
    baselines["best_feature"] = reporter.measure(title, *models.best_feature);
    result["best_feature"] = {{"id", term.feature}, {"name", name}, {"negated", term.weight < 0}};
  }
  if (!fitness.ranks()) {
    rank::Model constant;
    constant.bias = majority_label(data.train);
    baselines["majority_label"] =
        reporter.measure(fmt::format("majority label ({})", constant.bias), constant);
    result["majority_label"] = constant.bias;
  }

  result["best"] = metrics["train"][name_of(fitness)];
  result["fitness"] = name_of(fitness);
  result["convention"] = reporter.convention();
  result["data"] = reporter.sizes();
  result["held_out"] = data.held_out;
  result["metrics"] = metrics;
  result["baselines"] = baselines;
  return fitness.ranks() ? fmt::format("{}({})\n", reporter.table(), reporter.convention())
                         : reporter.table();
}

}  // namespace Atoll
