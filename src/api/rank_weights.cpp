// Trains linear and additive models: a GA on their weights, from a ridge regression.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "api/rank_evaluation.hpp"
#include "api/rank_trainer.hpp"
#include "rank/formula/names.hpp"
#include "rank/scoring/gpu_scorer.hpp"
#include "rank/training/lambda_rank.hpp"
#include "rank/training/model_selection.hpp"
#include "rank/training/ridge.hpp"
#include "rank/training/validated_ga.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

// A worker's population. A GPU could afford a large one on any data, but on few queries that would only fit
// their noise.
constexpr int kMinRankersPerWorker = 128;
constexpr int kMaxRankersPerWorker = 4096;
constexpr int kQueriesPerRanker = 3;

constexpr int kRankTournament = 4;
constexpr int kRankPatience = 100;
constexpr int kSideBatch = 512;  // genomes that a GPU scores at once outside the generation loop

// With this many queries for each weight there is little to overfit. Curves then get more than the fewest
// pieces, and the seed is refined.
constexpr int kQueriesPerWeight = 64;
constexpr int kMaxAutomaticPieces = 8;

int rankers_per_worker(const Placement& placement, const rank::Dataset& train) {
  if (!placement.on_gpu()) return kMinRankersPerWorker;
  const auto supported = static_cast<int>(std::bit_floor(train.queries.size() / kQueriesPerRanker));
  return std::clamp(supported, kMinRankersPerWorker, kMaxRankersPerWorker);
}

// A checkpoint that does not state rank.pieces has the fewest.
int resolve_pieces(const rank::Dataset& train, RankOptions& options, bool is_resuming) {
  if (options.model != rank::ModelKind::kAdditive) return rank::kFewestPieces;
  const int supported =
      static_cast<int>(train.queries.size()) / kQueriesPerWeight / std::max(train.width - train.first_id, 1);
  return resolve(options.pieces,
                 std::clamp(is_resuming ? 0 : supported, rank::kFewestPieces, kMaxAutomaticPieces));
}

// By feature id, as Constraints takes them. A feature may be given by its heading, its name in a formula or
// its id.
std::vector<int> directions_of(const rank::Dataset& train, const RankOptions& options) {
  std::vector<int> directions(train.width);
  if (options.increasing.empty() && options.decreasing.empty()) return directions;
  std::vector<std::string> names;
  std::map<std::string, int> ids;
  for (int id = train.first_id; id < train.width; ++id) {
    const std::string variable = rank::variable_of(id, train.feature_names);
    names.push_back(train.feature_names.empty() ? variable : train.feature_names[id]);
    ids.insert({{std::to_string(id), id}, {variable, id}});
    ids[names.back()] = id;
  }
  const auto mark = [&](const char* option, const std::vector<std::string>& listed, int direction) {
    for (const std::string& name : listed) {
      if (!ids.contains(name))
        throw OptionError(option, fmt::format("there is no feature {}; did you mean {}?", quote(name),
                                              quote(nearest(name, names))));
      if (std::exchange(directions[ids[name]], direction) == -direction)
        throw OptionError(option, quote(name) + " is in rank.increasing too; remove it from one of them");
    }
  };
  mark("rank.increasing", options.increasing, 1);
  mark("rank.decreasing", options.decreasing, -1);
  return directions;
}

// How each kind of baseline is reported.
struct BaselineField {
  const char* name;
  const char* title;
  std::optional<EvaluatedModel> RankResult::*member;  // or null
};

const BaselineField& field_of(rank::BaselineKind kind) {
  static constexpr std::array<BaselineField, 5> kFields{{
      {"ridge_seed", "ridge seed", &RankResult::ridge_seed},
      {"best_feature", "best feature", &RankResult::best_feature},
      {"majority_label", "majority label", &RankResult::majority_label},
      {"baseline", "nearest model to the baseline", nullptr},
      {"lambdarank_seed", "LambdaRank seed", nullptr},
  }};
  return kFields.at(static_cast<std::size_t>(kind));
}

class WeightsTrainer : public Trainer {
 public:
  WeightsTrainer(const RankTask& task, Options& options, Session& session)
      : task_(task),
        options_(options),
        session_(session),
        basis_(task.data.train, options.rank.model, task.fitness.ranks(), threads(),
               resolve_pieces(task.data.train, options.rank, session.is_resuming())),
        training_(task.data.train, basis_, task.fitness, task.empty, task.labels, threads()),
        constraints_(checked_constraints()),
        ridge_seed_(fit_ridge()),
        selector_(make_selector()),
        problem_(training_, choose_seed(), resolve_variation(), constraints_) {
    if (task.validates)
      validation_.emplace(*task.data.valid, basis_, task.fitness, task.empty, task.labels, threads());
    resolve_islands(options, session.placement(), rankers_per_worker(session.placement(), task.data.train));
    breeding_ = resolve_breeding(options.ga, kRankTournament);
    resolve_patience(task, options, kRankPatience);
  }

  std::unique_ptr<Strategy> make_strategy(const Context& context) override {
    if (!validation_) return std::make_unique<Generational>(context, problem_, breeding_);
    return std::make_unique<rank::ValidatedGa>(
        context, problem_, breeding_, scorer_for(*validation_),
        EarlyStopping{patience_of(task_, options_), min_progress(validation_->unit())});
  }

  std::size_t bytes_per_individual() const override {
    constexpr std::size_t kCopies = 3;  // parents, children and the scorer's panels
    return kCopies * basis_.stride() * sizeof(float);
  }

  rank::Model model_from(const Individual& best) const override { return select(best).model; }

  NamedModel reference() const override {
    const rank::Baseline& first = selector_.baselines().front();
    return {field_of(first.kind).name, first.model};
  }

  void explain(const Individual& best, RankResult& result) const override {
    const rank::SelectedModel& selected = select(best);
    if (selected.baseline) add_blend(field_of(*selected.baseline), selected.baseline_weight, result);
    if (!session_.communicator().is_root()) return;
    for (const rank::Baseline& baseline : selector_.baselines()) {
      // The selected model reaches the required value, so any lead that remains comes from ties.
      const rank::Ties ties =
          baseline.value > selected.value ? rank::Ties::kBothOrders : rank::Ties::kFileOrder;
      if (const auto member = field_of(baseline.kind).member)
        result.*member = evaluated(baseline.model, task_, threads(), ties);
      if (baseline.kind == rank::BaselineKind::kLambdaRankSeed)
        result.baselines.push_back(
            {field_of(baseline.kind).name, evaluated(baseline.model, task_, threads(), ties)});
    }
  }

 private:
  int threads() const { return session_.placement().threads; }

  rank::Constraints checked_constraints() const {
    const rank::Dataset& train = task_.data.train;
    if (basis_.size() == 0 || !training_.depends_on_scores()) throw nothing_to_learn(train);
    return {basis_, directions_of(train, options_.rank), options_.rank.max_features.value_or(train.width)};
  }

  // Collective. A resumed run needs the very seed that it began with.
  bool baselines_must_end() {
    if (session_.is_resuming()) return false;
    baselines_cut_short_ = session_.communicator().any(session_.interrupts_preparation(options_.stop));
    return baselines_cut_short_;
  }

  std::optional<std::vector<float>> fit_ridge() {
    if (options_.rank.start != RankStart::kRidge) return std::nullopt;
    session_.observer().activity("fitting the ridge seed", std::nullopt);
    return rank::ridge(
        training_, options_.rank.ridge, threads(), [this] { return baselines_must_end(); }, constraints_);
  }

  bool suits_lambda_rank() const {
    const auto supported = static_cast<int>(task_.data.train.queries.size()) / kQueriesPerWeight;
    return task_.fitness.ranks() && basis_.size() <= std::min(supported, rank::kMaxLambdaRankColumns);
  }

  // Before the search, since time may be short after a stop.
  rank::ModelSelector make_selector() {
    session_.observer().activity("evaluating the baselines", std::nullopt);
    rank::ModelSelector selector(
        training_, task_.selection_data(), task_.fitness, task_.empty, ridge_seed_, threads(),
        [this] { return baselines_must_end(); }, constraints_);
    if (ridge_seed_ && suits_lambda_rank()) {
      session_.observer().activity("fitting the LambdaRank seed", std::nullopt);
      selector.add_lambda_rank_seed(rank::lambda_rank(
          training_, *ridge_seed_, threads(), [this] { return baselines_must_end(); }, constraints_));
    }
    const std::optional<rank::Model>& users = task_.data.baseline;
    if (users && users->kind != rank::ModelKind::kFormula) selector.add_users_model(*users);
    if (baselines_cut_short_)
      task_.observer.warn("the run was stopped while the baselines were being fitted, so they are rough");
    return selector;
  }

  // The best of the fitted models and the user's, which wins a tie.
  std::optional<std::vector<float>> choose_seed() const {
    if (!ridge_seed_) return std::nullopt;
    const rank::Baseline* best = &selector_.baselines().front();
    for (const rank::Baseline& baseline : selector_.baselines()) {
      const bool is_seed = baseline.kind == rank::BaselineKind::kLambdaRankSeed ||
                           baseline.kind == rank::BaselineKind::kUsersModel;
      if (is_seed && baseline.required_value >= best->required_value) best = &baseline;
    }
    return best->genome;
  }

  rank::Variation resolve_variation() {
    const auto queries = static_cast<int>(training_.query_blocks().size());
    const rank::Regularisation usual =
        task_.fitness.ranks() && task_.validates ? rank::regularisation_for(queries) : rank::Regularisation{};
    return {resolve(options_.ga.crossover, Crossover::kBlend),
            resolve(options_.ga.crossover_rate, 1),
            resolve(options_.ga.mutation_rate, 1),
            options_.rank.step,
            {resolve(options_.rank.step_lengths, usual.step_lengths),
             resolve(options_.rank.pull, usual.prior_weight),
             resolve(options_.rank.shrink, usual.soft_threshold)}};
  }

  std::unique_ptr<rank::Scorer> scorer_for(const rank::ScoringData& data) const {
    const Placement& placement = session_.placement();
    if (!placement.on_gpu()) return std::make_unique<rank::CpuScorer>(data, threads());
    return std::make_unique<rank::GpuScorer>(data, placement.gpus.front(), kSideBatch);
  }

  // Remembers the latest answer, since it takes several passes over the data.
  const rank::SelectedModel& select(const Individual& best) const {
    if (selected_genome_ == best.genome) return selected_;
    selected_genome_ = best.genome;
    selected_ = selector_.select(from_bytes<float>(best.genome));
    if (task_.held_out) {  // those rows came as training data too
      rank::Model& model = selected_.model;
      const rank::Dataset& valid = *task_.data.valid;
      model.lowest_score = std::min(model.lowest_score, min_score(predict(model, valid, threads()), valid));
    }
    return selected_;
  }

  void add_blend(const BaselineField& baseline, double weight, RankResult& result) const {
    result.blend = {baseline.name, weight};
    const std::string remedy = weight == 1 ? "that is saved instead"
                                           : fmt::format("it was moved {:g}% of the way there", 100 * weight);
    task_.observer.note(fmt::format("the evolved model fell short of the {} on the {} data, so {}",
                                    baseline.title, validation_ ? "validation" : "training", remedy));
  }

  const RankTask& task_;
  Options& options_;
  Session& session_;
  bool baselines_cut_short_ = false;
  rank::Basis basis_;
  rank::ScoringData training_;
  rank::Constraints constraints_;
  std::optional<std::vector<float>> ridge_seed_;
  rank::ModelSelector selector_;
  rank::WeightsProblem problem_;
  std::optional<rank::ScoringData> validation_;  // if it chooses the model
  BreedingSettings breeding_;
  mutable Bytes selected_genome_;
  mutable rank::SelectedModel selected_;
};

}  // namespace

std::unique_ptr<Trainer> make_weights_trainer(const RankTask& task, Options& options, Session& session) {
  return std::make_unique<WeightsTrainer>(task, options, session);
}

}  // namespace Atoll
