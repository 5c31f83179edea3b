#include "api/rank.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <new>
#include <utility>

#include "api/checks.hpp"
#include "api/rank_session.hpp"
#include "api/rank_split.hpp"
#include "rank/feature_blocks.hpp"
#include "rank/scoring/gpu_scorer.hpp"
#include "rank/training/model_selection.hpp"
#include "rank/training/ridge.hpp"
#include "rank/training/validated_ga.hpp"
#include "support/hash.hpp"

namespace Atoll {
namespace {

// A worker's population. A GPU could afford a large one on any data, but on few queries that would only fit
// their noise.
constexpr int kMinRankersPerWorker = 128;
constexpr int kMaxRankersPerWorker = 4096;
constexpr int kQueriesPerRanker = 3;

constexpr int kRankTournament = 4;
constexpr std::int64_t kRankPatience = 100;
constexpr std::int64_t kRankStall = 100;
constexpr double kMinProgress = 1e-4;  // in the validation metric, to restart the count of rank.patience
constexpr int kSideBatch = 512;        // genomes that a GPU scores at once outside the generation loop
constexpr int kReportedDepth = 10;

int rankers_per_worker(const Placement& placement, const rank::Dataset& train) {
  if (!placement.on_gpu()) return kMinRankersPerWorker;
  const auto supported = static_cast<int>(std::bit_floor(train.queries.size() / kQueriesPerRanker));
  return std::clamp(supported, kMinRankersPerWorker, kMaxRankersPerWorker);
}

// How each kind of baseline is reported.
struct BaselineField {
  const char* name;
  const char* title;
  std::optional<EvaluatedModel> RankResult::*member;
};

const BaselineField& field_of(rank::BaselineKind kind) {
  static constexpr std::array<BaselineField, 3> kFields{{
      {"ridge_seed", "ridge seed", &RankResult::ridge_seed},
      {"best_feature", "best feature", &RankResult::best_feature},
      {"majority_label", "majority label", &RankResult::majority_label},
  }};
  return kFields.at(static_cast<std::size_t>(kind));
}

class RankSolver {
 public:
  RankSolver(const RankingData& data, Options options, Session& session)
      : options_(std::move(options)),
        session_(session),
        fitness_(rank::parse_metric(options_.rank.fitness).value()),
        data_(split_ranking_data(data, fitness_, options_, session.observer())),
        held_out_(data_.valid && !data.valid),
        labels_(label_range(data_.train)),
        basis_(data_.train, options_.rank.model, fitness_.ranks(), threads()),
        training_(data_.train, basis_, fitness_, options_.rank.empty_queries, labels_, threads()) {
    if (basis_.size() == 0 || training_.query_blocks().empty()) {
      throw InputError(
          data_.train.path,
          "there is nothing to learn: no query has documents that differ both in relevance "
          "and in the first seven digits of a feature; check which column is the label and which the query");
    }
    if (data_.valid && options_.rank.choose == ChooseOn::kValid) {
      validation_.emplace(*data_.valid, basis_, fitness_, options_.rank.empty_queries, labels_, threads());
    }
  }

  RankResult solve(const std::function<void(const rank::Model&)>& on_new_best) {
    // Before the ranks' data can lead them to poll different numbers of times.
    const std::uint64_t fingerprint = data_fingerprint();
    session_.check_data(fingerprint);
    const auto interrupted = [this] { return baselines_must_end(); };
    if (options_.rank.start == RankStart::kRidge) {
      session_.observer().activity("fitting the ridge seed", std::nullopt);
      seed_ = rank::ridge(training_, options_.rank.ridge, threads(), interrupted);
    }
    // Before the search, since time may be short after a stop.
    session_.observer().activity("evaluating the baselines", std::nullopt);
    const rank::ModelSelector selector(training_, validation_ ? *data_.valid : data_.train, fitness_,
                                       options_.rank.empty_queries, seed_, threads(), interrupted);
    if (baselines_cut_short_)
      session_.observer().warn(
          "the run was stopped while the baselines were being fitted, so they are rough");

    rank::WeightsProblem problem(training_, seed_, resolve_variation());
    Search search = search_for(problem);
    search.fingerprint = fingerprint;
    if (on_new_best) {
      search.on_new_best = [&](const Individual& best) { on_new_best(model_from(best, selector).model); };
    }
    SearchResult found = evolve(search);

    const rank::SelectedModel selected = model_from(found.champion, selector);
    RankResult result;
    static_cast<EvaluatedModel&>(result) = evaluated(selected.model, rank::Ties::kFileOrder);
    if (session_.communicator().is_root()) add_baselines(selector, selected, result);
    if (selected.baseline) add_blend(field_of(*selected.baseline), selected.baseline_weight, result);
    result.held_out = held_out_;
    result.convention = describe({options_.rank.empty_queries}, data_.train);
    result.run = std::move(found.summary);
    return result;
  }

 private:
  int threads() const { return session_.placement().threads; }

  std::uint64_t data_fingerprint() const {
    const std::uint64_t of_valid = data_.valid ? fingerprint(*data_.valid, threads()) : 0;
    return Hash().add(fingerprint(data_.train, threads())).add(of_valid).value();
  }

  // Collective. A resumed run needs the very seed that it began with.
  bool baselines_must_end() {
    if (session_.is_resuming()) return false;
    const int mine = int{session_.interrupts_preparation(options_.stop)};
    baselines_cut_short_ = std::ranges::max(session_.communicator().all_gather_values(mine)) != 0;
    return baselines_cut_short_;
  }

  rank::Variation resolve_variation() {
    const auto queries = static_cast<int>(training_.query_blocks().size());
    const rank::Regularisation usual =
        fitness_.ranks() && validation_ ? rank::regularisation_for(queries) : rank::Regularisation{};
    return {resolve(options_.ga.crossover, Crossover::kBlend),
            resolve(options_.ga.crossover_rate, 1),
            resolve(options_.ga.mutation_rate, 1),
            options_.rank.step,
            {resolve(options_.rank.step_lengths, usual.step_lengths),
             resolve(options_.rank.pull, usual.prior_weight),
             resolve(options_.rank.shrink, usual.soft_threshold)}};
  }

  Search search_for(rank::WeightsProblem& problem) {
    resolve_islands(options_, session_.placement(), rankers_per_worker(session_.placement(), data_.train));
    const BreedingSettings breeding = resolve_breeding(options_.ga, kRankTournament);
    if (validation_ && needs_default_stop(options_.stop)) resolve(options_.rank.patience, kRankPatience);
    const bool may_converge = options_.stop.converged.value_or(true);
    const std::int64_t patience = may_converge ? options_.rank.patience.value_or(0) : 0;

    Search search;
    if (!validation_ || patience == 0) search.default_stall = kRankStall;
    search.make_strategy = [this, &problem, breeding,
                            patience](const Context& context) -> std::unique_ptr<Strategy> {
      if (!validation_) return std::make_unique<Generational>(context, problem, breeding);
      const Cost min_progress = std::max<Cost>(std::llround(kMinProgress / -validation_->unit()), 1);
      return std::make_unique<rank::ValidatedGa>(context, problem, breeding, scorer_for(*validation_),
                                                 rank::Validation{patience, min_progress});
    };
    return search;
  }

  std::unique_ptr<rank::Scorer> scorer_for(const rank::ScoringData& data) const {
    const Placement& placement = session_.placement();
    if (!placement.on_gpu()) return std::make_unique<rank::CpuScorer>(data, threads());
    return std::make_unique<rank::GpuScorer>(data, placement.gpus.front(), kSideBatch);
  }

  // Blames a lack of memory on the population if that is larger than the data.
  SearchResult evolve(const Search& search) {
    try {
      return session_.evolve(options_, search);
    } catch (const std::bad_alloc&) {
      constexpr std::size_t kCopies = 3;  // parents, children and the scorer's panels
      const int population = options_.ga.population.value();
      const std::size_t bytes = kCopies * population * basis_.stride() * sizeof(float);
      if (bytes / session_.communicator().size() < feature_bytes(data_.train)) throw;
      throw RunError(
          fmt::format("out of memory for a population of {} with {} weights each; lower ga.population",
                      population, basis_.size()));
    }
  }

  rank::SelectedModel model_from(const Individual& best, const rank::ModelSelector& selector) const {
    rank::SelectedModel selected = selector.select(from_bytes<float>(best.genome));
    if (held_out_) {  // those rows came as training data too
      rank::Model& model = selected.model;
      const double lowest = min_score(predict(model, *data_.valid, threads()), *data_.valid);
      model.lowest_score = std::min(model.lowest_score, lowest);
    }
    return selected;
  }

  void add_baselines(const rank::ModelSelector& selector, const rank::SelectedModel& selected,
                     RankResult& result) const {
    for (const rank::Baseline& baseline : selector.baselines()) {
      // The selected model reaches the required value, so any lead that remains comes from ties.
      const rank::Ties ties =
          baseline.value > selected.value ? rank::Ties::kBothOrders : rank::Ties::kFileOrder;
      result.*field_of(baseline.kind).member = evaluated(baseline.model, ties);
    }
  }

  void add_blend(const BaselineField& baseline, double weight, RankResult& result) const {
    result.blend = {baseline.name, weight};
    const std::string remedy = weight == 1 ? "that is saved instead"
                                           : fmt::format("it was moved {:g}% of the way there", 100 * weight);
    session_.observer().note(fmt::format("the evolved model fell short of the {} on the {} data, so {}",
                                         baseline.title, validation_ ? "validation" : "training", remedy));
  }

  EvaluatedModel evaluated(rank::Model model, rank::Ties ties) const {
    std::vector<PartMetrics> parts{measure(model, ties, "train", data_.train)};
    if (data_.valid) parts.push_back(measure(model, ties, "valid", *data_.valid));
    if (data_.test) parts.push_back(measure(model, ties, "test", *data_.test));
    return {std::move(model), std::move(parts), ties == rank::Ties::kBothOrders};
  }

  PartMetrics measure(const rank::Model& model, rank::Ties ties, const char* name,
                      const rank::Dataset& data) const {
    std::vector<rank::Metric> metrics = rank::ranking_metrics(kReportedDepth);
    if (std::ranges::count(metrics, fitness_) == 0) metrics.push_back(fitness_);
    const std::vector<double> values = evaluate(data, predict(model, data, threads()), metrics,
                                                {options_.rank.empty_queries, ties}, labels_);
    PartMetrics part{name, data.size(), static_cast<int>(data.queries.size()), 0, {}};
    for (std::size_t index = 0; index < metrics.size(); ++index) {
      part.metrics.push_back({name_of(metrics[index]), values[index]});
      if (metrics[index] == fitness_) part.fitness = values[index];
    }
    return part;
  }

  Options options_;
  Session& session_;
  rank::Metric fitness_;
  RankingData data_;
  bool held_out_;
  rank::LabelRange labels_;
  rank::Basis basis_;
  rank::ScoringData training_;
  std::optional<rank::ScoringData> validation_;  // if it chooses the model
  std::optional<std::vector<float>> seed_;
  bool baselines_cut_short_ = false;
};

}  // namespace

RankResult solve(const RankingData& data, const Options& options, Session& session,
                 const std::function<void(const rank::Model&)>& on_new_best) {
  check_rank_options(options);
  try {
    return RankSolver(data, options, session).solve(on_new_best);
  } catch (const std::bad_alloc&) {
    throw RunError(
        fmt::format("out of memory for training data of {} rows and {} features; use fewer rows or "
                    "features, or fewer ranks on a node",
                    data.train.size(), data.train.width - data.train.first_id));
  }
}

RankResult solve(const RankingData& data, const Options& options, Observer& observer,
                 Communicator* communicator) {
  RankResult result;
  run_collectively(communicator, [&](Communicator& ranks) {
    check_rank_options(options);
    Session session(options, observer, ranks);
    result = solve(data, options, session);
  });
  return result;
}

}  // namespace Atoll
