#include "rank/solve.hpp"

#include <fmt/core.h>

#include <deque>
#include <new>
#include <utility>

#include "rank/aim.hpp"
#include "rank/checks.hpp"
#include "rank/evaluation.hpp"
#include "rank/feature_blocks.hpp"
#include "rank/solver.hpp"
#include "rank/training/folds.hpp"
#include "rank/training/front.hpp"
#include "rank/training/prepare.hpp"
#include "rank/training/refined_front.hpp"
#include "rank/training/trainer.hpp"
#include "support/hash.hpp"

namespace Atoll::rank {
namespace {

constexpr std::int64_t kRankStall = 100;

// After the search, the results take about so many passes over the data, and each fold adds some.
constexpr int kPassesForResults = 12;
constexpr int kPassesPerFold = 4;
// A stop waits for work that takes less than this.
constexpr double kBriefSeconds = 0.3;

// The searches of a refined front carry on from each other, so each needs less patience than one alone.
constexpr int kRefinedPatienceDivisor = 4;

// The main search, and one for each fold or for each further blend of a front.
class RankSolver {
 public:
  RankSolver(const RankingData& data, Options& options, Session& session, MakeTrainer make_trainer)
      : prepared_(prepare(data, options, session.placement().threads, session.observer())),
        data_(prepared_.data),
        options_(options),
        session_(session),
        make_trainer_(make_trainer) {
    splits_.push_back(split_ranking_data(data_, options_, session.observer()));
    // Before the ranks' data can lead them to poll different numbers of times.
    session.check_data(data_fingerprint());
    for (int fold = 0; fold < options_.rank.folds.value_or(0); ++fold)
      splits_.push_back(split_fold(data_, fold, options_));
    for (Split& split : splits_) split.fine_features = prepared_.fine_features;
    if (options_.rank.risk > 0 || options_.rank.secondary_rate > 0) {
      for (Split& split : splits_) set_aim(split);
    }
    if (seeks_front()) add_front_splits();
    make_trainers();
  }

  RankResult solve(const OnNewModel& on_new_best) {
    const Individual best = search_within_memory(on_new_best);

    RankResult result;
    result.model = model_from(best);
    const bool is_hurried = session_.summary().stopped_by == StopReason::kCancelled && are_folds_slow_;
    const bool has_further_searches = trainers_.size() > 1 && !is_hurried;
    if (seeks_front() && has_further_searches) {
      add_front(result, champions_, refined_points_);
    } else if (options_.rank.secondary) {
      add_front(result, {&best, 1}, {});
    }
    measure_and_compare(result);
    trainer().explain(best, result);
    if (result.chosen_point > 0) result.blend.reset();
    if (splits_.size() > 1 && !has_further_searches) {
      session_.observer().warn(
          seeks_front() ? "the stop left no time for the front, so it has only the most relevant model"
                        : "the stop left no time for rank.folds, so there are no figures on them");
    } else if (options_.rank.folds && is_root()) {
      cross_validate(result);
    }

    result.position_bias = prepared_.position_bias;
    result.held_out = split().held_out;
    result.convention = describe(split().convention(), split().data.train);

    return result;
  }

 private:
  const Split& split() const { return splits_.front(); }
  Trainer& trainer() const { return *trainers_.front(); }
  int threads() const { return session_.placement().threads; }
  bool is_root() const { return session_.communicator().is_root(); }

  bool seeks_front() const { return options_.rank.secondary && !options_.rank.secondary_rate; }
  // A formula's scores are not linear in its parameters, so a model between two good ones may be poor.
  bool refines_front() const { return seeks_front() && options_.rank.model == ModelKind::kFormula; }

  // Collective. The reference is for relevance alone, so a trainer must name it before the aim is set.
  void set_aim(Split& split) {
    const RankOptions& rank = options_.rank;
    NamedModel& reference =
        references_.emplace_back(data_.baseline ? NamedModel{"baseline", *data_.baseline}
                                                : make_trainer_(split, options_, session_)->reference());
    if (has_plain_seed()) reference.name = "plain_" + reference.name;
    split.for_each_searched_part([&](Dataset& part) {
      set_references(part, predict(reference.model, part, threads()), split.fitness, split.empty);
      part.aim.risk = rank.risk.value_or(0);
      part.aim.rate = rank.secondary_rate.value_or(0);
    });
  }

  // Whether the reference is not the search's own seed, which is fitted to the rate too.
  bool has_plain_seed() const {
    return options_.rank.secondary_rate > 0 && !data_.baseline && !options_.rank.formula;
  }

  void add_front_splits() {
    even_rate_ = even_rate(split().data.train, split().fitness, split().empty);
    refuse_if(!(even_rate_ > 0), "rank.secondary",
              "this feature varies in no query, so no ranking changes its sum");
    for (const double multiple : kFrontRates) splits_.push_back(split_at(multiple));
  }

  // The main split, at this multiple of the even rate.
  Split split_at(double multiple) const {
    const Split& main = split();
    Split blend{main.data,      main.fitness,  main.empty,       main.ties,         main.labels,
                main.validates, main.held_out, Observer::none(), main.fine_features};
    if (refines_front()) blend.patience_divisor = kRefinedPatienceDivisor;
    blend.for_each_searched_part([&](Dataset& part) { part.aim.rate = multiple * even_rate_; });
    return blend;
  }

  void add_front(RankResult& result, std::span<const Individual> champions,
                 std::span<const Individual> refined) const {
    result.front =
        trace_front(split(), std::span(trainers_).first(champions.size()), champions, refined, threads());
    for (FrontPoint& point : result.front) point.model = with_precision_marked(std::move(point.model));
    if (result.front.empty() || !options_.rank.give_up) return;
    result.chosen_point = choose_point(result.front, split(), *options_.rank.give_up);
    result.model = result.front[result.chosen_point].model;
  }

  // Collective. The further searches are dropped if the run must stop before they are all set up.
  void make_trainers() {
    const Stopwatch setting_up;
    trainers_.push_back(make_trainer_(split(), options_, session_));
    const auto folds = static_cast<double>(splits_.size() - 1);
    if (folds == 0 && !options_.stop.seconds) return;
    const double set_up_seconds = setting_up.seconds();
    const double pass_seconds = seconds_for_a_pass();
    const int passes_per_search = kPassesPerFold * (seeks_front() ? kStepsBetweenSearches : 1);
    session_.reserve(
        std::max(pass_seconds * (kPassesForResults + folds * passes_per_search) - kBriefSeconds, 0.0));
    are_folds_slow_ = folds * (set_up_seconds + passes_per_search * pass_seconds) > kBriefSeconds;

    const auto must_drop_folds = [&] {
      return !session_.is_resuming() &&
             session_.communicator().any(are_folds_slow_ && session_.interrupts_preparation());
    };
    while (folds > 0 && !must_drop_folds()) {
      if (trainers_.size() == splits_.size()) return;
      trainers_.push_back(make_trainer_(splits_[trainers_.size()], options_, session_));
    }
    trainers_.resize(1);
  }

  double seconds_for_a_pass() const {
    const Model model = trainer().reference().model;
    const Stopwatch passing;
    evaluate(data_.train, predict(model, data_.train, threads()), {&split().fitness, 1}, split().convention(),
             split().labels);
    return passing.seconds() * (1 + (data_.test ? data_.test->size() / (data_.train.size() + 1.0) : 0));
  }

  Model model_from(const Individual& best) const { return with_precision_marked(trainer().model_from(best)); }

  Model with_precision_marked(Model model) const {
    model.needs_double = std::ranges::any_of(model.terms, [&](const Term& term) {
      return std::ranges::binary_search(prepared_.fine_features, term.feature);
    });
    return model;
  }

  std::uint64_t data_fingerprint() const {
    const RankingData& data = split().data;
    Hash hash;
    hash.add(fingerprint(data.train, threads())).add(data.valid ? fingerprint(*data.valid, threads()) : 0);
    if (data.baseline) hash.add(bytes_of(format_model(*data.baseline)));
    // These options refer to features by name.
    if (const RankOptions& rank = options_.rank;
        rank.formula || rank.secondary || !rank.increasing.empty() || !rank.decreasing.empty()) {
      for (const std::string& name : data.train.feature_names) hash.add(bytes_of(name));
    }
    return hash.value();
  }

  Individual search(const OnNewModel& on_new_best) {
    std::function<void(const Individual&)> publish;
    if (on_new_best) {
      publish = [&](const Individual& best) {
        if (trainer().is_usable(best)) on_new_best(model_from(best));
      };
    }
    if (patience_of(split(), options_) == 0 && needs_default_stop(options_.stop))
      resolve(options_.stop.stall, kRankStall);
    const IslandContext context = on_islands(session_.context(), options_);
    if (trainers_.size() == 1)
      return session_.run(*trainer().make_search(context), publish, trainer().offset());

    std::vector<std::unique_ptr<IslandSearch>> searches;
    searches.reserve(trainers_.size());
    for (const auto& each : trainers_) searches.push_back(each->make_search(context));
    const auto run = [&](Folds& folds) {
      session_.run(folds, publish, trainer().offset());
      champions_ = folds.champions();
    };
    if (refines_front()) {
      RefinedFront front(
          context, std::move(searches), [this](double multiple) { return split_at(multiple); },
          [this](const Split& split) { return make_trainer_(split, options_, session_); });
      run(front);
      refined_points_ = front.refined_points();
    } else {
      Folds folds(context, std::move(searches));
      run(folds);
    }
    return champions_.front();
  }

  // Blames a lack of memory on the population if that is larger than the data.
  Individual search_within_memory(const OnNewModel& on_new_best) {
    try {
      return search(on_new_best);
    } catch (const std::bad_alloc&) {
      const int population = options_.ga.population.value();
      const std::size_t bytes = trainers_.size() * population * trainer().bytes_per_individual();
      if (bytes / session_.communicator().size() < feature_bytes(data_.train)) throw;
      throw RunError(
          fmt::format("out of memory for a population of {}, which takes {} MiB; lower ga.population",
                      population, bytes >> 20));
    }
  }

  NamedModel reference_for(std::size_t split) const {
    if (split < references_.size()) return references_[split];
    return data_.baseline ? NamedModel{"baseline", *data_.baseline} : trainers_[split]->reference();
  }

  void measure_and_compare(RankResult& result) const {
    const NamedModel reference = reference_for(0);
    for (const NamedPart& part : parts_of(split().data)) {
      const std::vector<double> scores = predict(result.model, part.data, threads());
      result.parts.push_back(measure(scores, part, split()));
      if (!is_root()) continue;
      const std::vector<double> reference_scores = predict(reference.model, part.data, threads());
      result.comparisons.push_back(compare(scores, reference_scores, part, split()));
      warn_of_non_finite("model", result.model, scores, part.data);
      warn_of_non_finite(reference.name, reference.model, reference_scores, part.data);
    }
    result.compared_with = reference.name;
    if ((data_.baseline || has_plain_seed()) && is_root())
      result.baselines.push_back({reference.name, evaluated(reference.model, split(), threads())});
  }

  void warn_of_non_finite(const std::string& name, const Model& model, std::span<const double> scores,
                          const Dataset& data) const {
    if (model.kind != ModelKind::kFormula) return;
    if (const std::optional<std::string> rows = describe_non_finite(scores, data))
      session_.observer().warn(
          fmt::format("with the {}, {}; such a row counts as not retrieved", name, *rows));
  }

  // Each training query is scored by the model that did not see it.
  void cross_validate(RankResult& result) const {
    std::vector<double> scores(data_.train.rows);
    std::vector<double> reference_scores(data_.train.rows);
    for (std::size_t index = 1; index < splits_.size(); ++index) {
      const Dataset& unseen = splits_[index].data.test.value();
      const auto score_into = [&](std::vector<double>& all, const Model& model) {
        const std::vector<double> of_fold = predict(model, unseen, threads());
        for (const Document& document : unseen.documents) all[document.row] = of_fold[document.row];
      };
      score_into(scores, trainers_[index]->model_from(champions_[index]));
      score_into(reference_scores, reference_for(index).model);
      result.fold_fitness.push_back(measure(scores, {"", unseen}, split()).fitness);
    }
    if (data_.baseline)
      session_.observer().note("the folds favour rank.baseline if it was fitted to the training queries");
    const NamedPart folds{"folds", data_.train};
    result.parts.push_back(measure(scores, folds, split()));
    const double trained_share = 1 - 1 / static_cast<double>(splits_.size() - 1);
    const double variance_factor = 1 + trainer().fold_dependence() * trained_share * trained_share;
    result.comparisons.push_back(compare(scores, reference_scores, folds, split(), variance_factor));
  }

  Prepared prepared_;
  const RankingData& data_;
  Options& options_;
  Session& session_;
  MakeTrainer make_trainer_;

  std::deque<Split> splits_;
  std::vector<NamedModel> references_;              // by split, if the aim needs them
  std::vector<std::unique_ptr<Trainer>> trainers_;  // by split
  std::vector<Individual> champions_;               // by split, if there are several
  std::vector<Individual> refined_points_;          // of a formula's front
  double even_rate_ = 0;                            // if a front is sought
  bool are_folds_slow_ = false;
};

}  // namespace

RankResult train(const RankingData& data, Options& options, Session& session, MakeTrainer make_trainer,
                 const OnNewModel& on_new_best) {
  try {
    return RankSolver(data, options, session, make_trainer).solve(on_new_best);
  } catch (const std::bad_alloc&) {
    throw RunError(
        fmt::format("out of memory for training data of {} rows and {} features; use fewer rows or "
                    "features, or fewer ranks on a node",
                    data.train.size(), data.train.width - data.train.first_id));
  }
}

RankResult train(const RankingData& data, Options& options, Session& session, const OnNewModel& on_new_best) {
  const bool is_formula = options.rank.model == ModelKind::kFormula;
  return train(data, options, session, is_formula ? make_formula_trainer : make_weights_trainer, on_new_best);
}

}  // namespace Atoll::rank

Atoll::RankResult Atoll::solve(const RankingData& data, const Options& options, Observer& observer,
                               Communicator* communicator) {
  return solve_in_new_session(
      options, observer, communicator, rank::check_options,
      [&](Options& resolved, Session& session) { return rank::train(data, resolved, session); });
}
