#include <algorithm>
#include <bit>
#include <cmath>

#include "app/job.hpp"
#include "app/rank_report.hpp"
#include "io/output_file.hpp"
#include "rank/io/model_file.hpp"
#include "rank/scoring/gpu_scorer.hpp"
#include "rank/training/baselines.hpp"
#include "rank/training/ridge.hpp"
#include "rank/training/validated_ga.hpp"
#include "support/hash.hpp"

namespace Atoll {
namespace {

constexpr int kSmallPopulation = 128;
constexpr int kLargePopulation = 4096;
constexpr int kQueriesPerIndividual = 3;
constexpr std::int64_t kPatience = 100;
constexpr std::int64_t kStall = 100;
constexpr double kMinProgress = 1e-4;  // of the metric
constexpr int kOccasionalBatch = 512;

rank::Metric fitness_of(const Config& config) {
  const std::optional<rank::Metric> metric = rank::parse_metric(config.text("rank.fitness"));
  if (!metric)
    config.reject("rank.fitness", "write ndcg@K, err@K or p@K with K from 1, or map, mrr or accuracy");
  return *metric;
}

rank::Crossover resolve_crossover(Config& config) {
  config.resolve("ga.crossover", std::string("blend"));
  return config.text("ga.crossover") == "blend" ? rank::Crossover::kBlend : rank::Crossover::kUniform;
}

rank::Variation resolve_variation(Config& config, rank::Crossover crossover,
                                  const rank::ScoringData& training) {
  const bool generalising = training.ranks() && config.text("rank.choose") == "valid";
  const rank::Regularisation usual =
      generalising ? rank::regularisation_for(static_cast<int>(training.query_blocks().size()))
                   : rank::Regularisation{};
  config.resolve("rank.step_lengths", std::int64_t{usual.step_lengths});
  config.resolve("rank.pull", usual.prior_weight);
  config.resolve("rank.shrink", usual.soft_threshold);
  config.resolve("ga.tournament", std::int64_t{4});
  config.resolve("ga.crossover_rate", 1.0);
  config.resolve("ga.mutation_rate", 1.0);
  return {crossover,
          config.real("ga.crossover_rate"),
          config.real("ga.mutation_rate"),
          config.real("rank.step"),
          {config.count("rank.step_lengths"), config.real("rank.pull"), config.real("rank.shrink")}};
}

// A GPU could afford a large population on any data, but on few queries that would only fit their noise.
int population_per_worker(const Placement& placement, const rank::Dataset& train) {
  const auto supported = static_cast<int>(std::bit_floor(train.queries.size() / kQueriesPerIndividual));
  return placement.on_gpu() ? std::clamp(supported, kSmallPopulation, kLargePopulation) : kSmallPopulation;
}

rank::ModelKind model_kind(const Config& config) {
  return config.text("rank.model") == "linear" ? rank::ModelKind::kLinear : rank::ModelKind::kAdditive;
}

std::uint64_t fingerprint_of(const RankData& data, int threads) {
  const std::uint64_t valid = data.valid ? fingerprint(*data.valid, threads) : 0;
  return Hash().add(fingerprint(data.train, threads)).add(valid).value();
}

class RankJob : public Job {
 public:
  explicit RankJob(const JobSetting& setting)
      : config_(setting.config),
        placement_(setting.placement),
        fitness_(fitness_of(config_)),
        empty_(rank::empty_queries_named(config_.text("rank.empty_queries"))),
        crossover_(resolve_crossover(config_)),
        data_(load_rank_data(setting, fitness_)),
        basis_(data_.train, model_kind(config_), fitness_.ranks(), threads()),
        training_(data_.train, basis_, fitness_, empty_, label_range(data_.train), threads()),
        fingerprint_(fingerprint_of(data_, threads())) {
    if (basis_.size() == 0 || training_.query_blocks().empty()) {
      throw InputError(
          data_.train.path,
          "there is nothing to learn: no query has documents that differ both in relevance "
          "and in the first seven digits of a feature; check which column is the label and which the query");
    }
    resolve_islands(setting, population_per_worker(placement_, data_.train));
    if (data_.valid && config_.text("rank.choose") == "valid") {
      validation_.emplace(*data_.valid, basis_, fitness_, empty_, label_range(data_.train), threads());
      if (!config_.has("stop.generations") && !config_.has("stop.seconds"))
        config_.resolve("rank.patience", kPatience);
    }
    if (config_.text("rank.start") == "ridge") {
      setting.console.activity("fitting the ridge seed", std::nullopt);
      seed_ = rank::ridge(training_, config_.real("rank.ridge"), threads());
    }
    // Before the workers take their device memory, and not after a stop, when time may be short.
    if (fitness_.ranks() && setting.communicator.is_root())
      best_feature_ = best_single_feature(basis_, *scorer_for(training_));
    problem_ = std::make_unique<rank::WeightsProblem>(training_, seed_,
                                                      resolve_variation(config_, crossover_, training_));
  }

  std::uint64_t fingerprint() const override { return fingerprint_; }
  std::int64_t default_stall() const override { return validation_ && patience() > 0 ? 0 : kStall; }

  std::unique_ptr<Strategy> make_strategy(const Context& context) override {
    if (!validation_) return std::make_unique<Generational>(context, *problem_, breeding_settings(config_));
    const Cost least_progress = std::max<Cost>(std::llround(kMinProgress / -validation_->unit()), 1);
    return std::make_unique<rank::ValidatedGa>(context, *problem_, breeding_settings(config_),
                                               scorer_for(*validation_),
                                               rank::Validation{patience(), least_progress});
  }

  void keep(const Individual& best, const std::filesystem::path& folder) override {
    write_model(best, folder);
  }

  std::string finish(const Outcome& outcome, const std::filesystem::path& folder, Json& result) override {
    const std::string saved = write_model(outcome.champion, folder);
    RankModels models{rank::model_from_json(saved, folder / "model.json"), {}, best_feature_};
    if (seed_) models.seed = basis_.to_model(*seed_);
    return report_ranking(data_, models, fitness_, empty_, threads(), result);
  }

 private:
  int threads() const { return placement_.threads; }
  std::int64_t patience() const { return config_.find<std::int64_t>("rank.patience").value_or(0); }

  std::unique_ptr<rank::Scorer> scorer_for(const rank::ScoringData& scoring) const {
    if (!placement_.on_gpu()) return std::make_unique<rank::CpuScorer>(scoring, threads());
    return std::make_unique<rank::GpuScorer>(scoring, placement_.gpus.front(), kOccasionalBatch);
  }

  // Returns what it wrote.
  std::string write_model(const Individual& best, const std::filesystem::path& folder) const {
    rank::Model model = finished_model(training_, from_bytes<float>(best.genome), threads());
    if (data_.valid && data_.held_out) {  // those rows are in the training file too
      const double lowest = min_score(predict(model, *data_.valid, threads()), *data_.valid);
      model.lowest_score = std::min(model.lowest_score, lowest);
    }
    model.fitness = name_of(fitness_);
    model.columns = data_.columns;
    std::string json = model_to_json(model);
    write_file(folder / "model.json", json);
    return json;
  }

  Config& config_;
  const Placement& placement_;
  rank::Metric fitness_;
  rank::EmptyQueries empty_;
  rank::Crossover crossover_;
  RankData data_;
  rank::Basis basis_;
  rank::ScoringData training_;
  std::uint64_t fingerprint_;
  std::optional<rank::ScoringData> validation_;
  std::optional<std::vector<float>> seed_;
  std::optional<rank::Model> best_feature_;
  std::unique_ptr<rank::WeightsProblem> problem_;
};

}  // namespace

void check_rank_keys(const Config& config) {
  fitness_of(config);
  const std::string crossover = config.find<std::string>("ga.crossover").value_or("blend");
  if (crossover != "blend" && crossover != "uniform")
    config.reject("ga.crossover", "that is for tours; use blend or uniform");
}

std::unique_ptr<Job> make_rank_job(const JobSetting& setting) { return std::make_unique<RankJob>(setting); }

}  // namespace Atoll
