// Trains linear and additive models: a GA on their weights, from a ridge regression.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "rank/evaluation.hpp"
#include "rank/feature_finder.hpp"
#include "rank/scoring/gpu_scorer.hpp"
#include "rank/training/lambda_rank.hpp"
#include "rank/training/model_selection.hpp"
#include "rank/training/prepare.hpp"
#include "rank/training/ridge.hpp"
#include "rank/training/trainer.hpp"
#include "rank/training/validated_ga.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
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

int rankers_per_worker(const Placement& placement, const Dataset& train) {
  if (!placement.on_gpu()) return kMinRankersPerWorker;
  const auto supported = static_cast<int>(std::bit_floor(train.queries.size() / kQueriesPerRanker));
  return std::clamp(supported, kMinRankersPerWorker, kMaxRankersPerWorker);
}

int resolve_pieces(const Dataset& train, RankOptions& options) {
  if (options.model != ModelKind::kAdditive) return kFewestPieces;
  const int supported =
      static_cast<int>(train.queries.size()) / kQueriesPerWeight / std::max(train.width - train.first_id, 1);
  return resolve(options.pieces, std::clamp(supported, kFewestPieces, kMaxAutomaticPieces));
}

// By feature id, as Constraints takes them.
std::vector<int> directions_of(const Dataset& train, const RankOptions& options) {
  std::vector<int> directions(train.width);
  if (options.increasing.empty() && options.decreasing.empty()) return directions;
  const FeatureFinder features(train);
  const auto mark = [&](const char* option, const std::vector<std::string>& listed, int direction) {
    for (const std::string& name : listed) {
      if (std::exchange(directions[features.id_of(option, name)], direction) == -direction)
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

const BaselineField& field_of(BaselineKind kind) {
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
  WeightsTrainer(const Split& split, Options& options, Session& session)
      : split_(split),
        options_(options),
        session_(session),
        basis_(split.data.train, options.rank.model, split.fitness.ranks(), threads(),
               resolve_pieces(split.data.train, options.rank),
               has_query_bases(split.data.train, options.rank) ? split.fine_features : std::vector<int>()),
        training_(split.data.train, basis_, split.fitness, split.empty, split.labels, threads()),
        constraints_(checked_constraints()),
        ridge_seed_(fit_ridge()),
        selector_(make_selector()),
        problem_(training_, choose_seed(), resolve_variation(), constraints_) {
    if (split.validates)
      validation_.emplace(*split.data.valid, basis_, split.fitness, split.empty, split.labels, threads());
    resolve_islands(options, session.placement(), rankers_per_worker(session.placement(), split.data.train));
    breeding_ = resolve_breeding(options.ga, kRankTournament);
    resolve_patience(split, options, kRankPatience);
  }

  std::unique_ptr<IslandSearch> make_search(const IslandContext& context) override {
    if (!validation_) return std::make_unique<Generational>(context, problem_, breeding_);
    return std::make_unique<ValidatedGa>(
        context, problem_, breeding_, scorer_for(*validation_),
        EarlyStopping{patience_of(split_, options_), min_progress(validation_->unit())});
  }

  std::size_t bytes_per_individual() const override {
    constexpr std::size_t kCopies = 3;  // parents, children and the scorer's panels
    return kCopies * basis_.stride() * sizeof(float);
  }

  Model model_from(const Individual& best) const override { return select(best).model; }

  Individual as_chosen(const Individual& best) const override {
    return {best.cost, to_bytes(select(best).genome)};
  }

  Model model_between(const Individual& from, const Individual& to, double share) const override {
    return with_held_out_rows(
        selector_
            .between(from_bytes<float>(from.genome), from_bytes<float>(to.genome), static_cast<float>(share))
            .model);
  }

  double offset() const override { return training_.offset(); }

  NamedModel reference() const override {
    const Baseline& first = selector_.baselines().front();
    return {field_of(first.kind).name, first.model};
  }

  // Much of it cancels against the ridge seed, which saw the same queries.
  double fold_dependence() const override { return ridge_seed_ && !split_.data.baseline ? 0.28 : 0.5; }

  void explain(const Individual& best, RankResult& result) const override {
    const SelectedModel& selected = select(best);
    if (selected.baseline) add_blend(field_of(*selected.baseline), selected.baseline_weight, result);
    if (!session_.communicator().is_root()) return;
    for (const Baseline& baseline : selector_.baselines()) {
      if (const auto member = field_of(baseline.kind).member)
        result.*member = evaluated(baseline.model, split_, threads());
      if (baseline.kind == BaselineKind::kLambdaRankSeed)
        result.baselines.push_back(
            {field_of(baseline.kind).name, evaluated(baseline.model, split_, threads())});
    }
  }

 private:
  int threads() const { return session_.placement().threads; }

  Constraints checked_constraints() const {
    const Dataset& train = split_.data.train;
    if (basis_.size() == 0 || !training_.depends_on_scores()) throw nothing_to_learn(train);
    return {basis_, directions_of(train, options_.rank), options_.rank.max_features.value_or(train.width)};
  }

  // Collective. A resumed run needs the very seed that it began with.
  bool baselines_must_end() {
    if (session_.is_resuming()) return false;
    baselines_cut_short_ = session_.communicator().any(session_.interrupts_preparation());
    return baselines_cut_short_;
  }

  std::optional<std::vector<float>> fit_ridge() {
    if (options_.rank.start != RankStart::kRidge) return std::nullopt;
    session_.observer().activity("fitting the ridge seed", std::nullopt);
    return ridge(
        training_, options_.rank.ridge, threads(), [this] { return baselines_must_end(); }, constraints_);
  }

  bool suits_lambda_rank() const {
    const auto supported = static_cast<int>(split_.data.train.queries.size()) / kQueriesPerWeight;
    return split_.fitness.ranks() && basis_.size() <= std::min(supported, kMaxLambdaRankColumns);
  }

  // Before the search, since time may be short after a stop.
  ModelSelector make_selector() {
    session_.observer().activity("evaluating the baselines", std::nullopt);
    ModelSelector selector(
        training_, split_.selection_data(), split_.fitness, split_.empty, ridge_seed_, threads(),
        [this] { return baselines_must_end(); }, constraints_);
    if (ridge_seed_ && suits_lambda_rank()) {
      session_.observer().activity("fitting the LambdaRank seed", std::nullopt);
      selector.add_lambda_rank_seed(lambda_rank(
          training_, *ridge_seed_, threads(), [this] { return baselines_must_end(); }, constraints_));
    }
    const std::optional<Model>& users = split_.data.baseline;
    if (users && users->kind != ModelKind::kFormula) selector.add_users_model(*users);
    if (baselines_cut_short_)
      split_.observer.warn("the run was stopped while the baselines were being fitted, so they are rough");
    return selector;
  }

  // The best of the fitted models and the user's, which wins a tie.
  std::optional<std::vector<float>> choose_seed() const {
    if (!ridge_seed_) return std::nullopt;
    const Baseline* best = &selector_.baselines().front();
    for (const Baseline& baseline : selector_.baselines()) {
      const bool is_seed =
          baseline.kind == BaselineKind::kLambdaRankSeed || baseline.kind == BaselineKind::kUsersModel;
      if (is_seed && baseline.value >= best->value) best = &baseline;
    }
    return best->genome;
  }

  Variation resolve_variation() {
    const auto queries = static_cast<int>(training_.query_blocks().size());
    const Regularisation usual =
        split_.fitness.ranks() && split_.validates ? regularisation_for(queries) : Regularisation{};
    return {resolve(options_.ga.crossover, Crossover::kBlend),
            resolve(options_.ga.crossover_rate, 1),
            resolve(options_.ga.mutation_rate, 1),
            options_.rank.step,
            {resolve(options_.rank.step_lengths, usual.step_lengths),
             resolve(options_.rank.pull, usual.prior_weight),
             resolve(options_.rank.shrink, usual.soft_threshold)}};
  }

  std::unique_ptr<Scorer> scorer_for(const ScoringData& data) const {
    const Placement& placement = session_.placement();
    if (!placement.on_gpu()) return std::make_unique<CpuScorer>(data, threads());
    return std::make_unique<GpuScorer>(data, placement.gpus.front(), kSideBatch);
  }

  // Remembers the latest answer, since it takes several passes over the data.
  const SelectedModel& select(const Individual& best) const {
    if (selected_genome_ == best.genome) return selected_;
    selected_genome_ = best.genome;
    selected_ = selector_.select(from_bytes<float>(best.genome));
    selected_.model = with_held_out_rows(std::move(selected_.model));
    return selected_;
  }

  // Those rows came as training data too.
  Model with_held_out_rows(Model model) const {
    if (!split_.held_out) return model;
    const Dataset& valid = *split_.data.valid;
    model.lowest_score = std::min(model.lowest_score, min_score(predict(model, valid, threads()), valid));
    return model;
  }

  void add_blend(const BaselineField& baseline, double weight, RankResult& result) const {
    result.blend = {baseline.name, weight};
    const std::string remedy = weight == 1 ? "that is saved instead"
                                           : fmt::format("it was moved {:g}% of the way there", 100 * weight);
    split_.observer.note(fmt::format("the evolved model fell short of the {} on the {} data, so {}",
                                     baseline.title, validation_ ? "validation" : "training", remedy));
  }

  const Split& split_;
  Options& options_;
  Session& session_;
  bool baselines_cut_short_ = false;
  Basis basis_;
  ScoringData training_;
  Constraints constraints_;
  std::optional<std::vector<float>> ridge_seed_;
  ModelSelector selector_;
  WeightsProblem problem_;
  std::optional<ScoringData> validation_;  // if it chooses the model
  BreedingSettings breeding_;
  mutable Bytes selected_genome_;
  mutable SelectedModel selected_;
};

}  // namespace

std::unique_ptr<Trainer> make_weights_trainer(const Split& split, Options& options, Session& session) {
  return std::make_unique<WeightsTrainer>(split, options, session);
}

}  // namespace Atoll::rank
