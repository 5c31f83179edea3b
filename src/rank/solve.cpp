#include "rank/solve.hpp"

#include <fmt/core.h>

#include <deque>
#include <new>
#include <utility>

#include "rank/alignment.hpp"
#include "rank/checks.hpp"
#include "rank/evaluation.hpp"
#include "rank/feature_blocks.hpp"
#include "rank/solver.hpp"
#include "rank/training/folds.hpp"
#include "rank/training/trainer.hpp"
#include "support/hash.hpp"

namespace Atoll::rank {
namespace {

constexpr std::int64_t kRankStall = 100;

RankingData with_aligned_baseline(RankingData data) {
  blaming("rank.baseline", [&] {
    if (data.baseline) data.baseline = align_to(*data.baseline, data.train);
  });
  return data;
}

// The main search, and one for each fold.
class RankSolver {
 public:
  RankSolver(const RankingData& data, Options& options, Session& session, MakeTrainer make_trainer)
      : data_(with_aligned_baseline(data)), options_(options), session_(session) {
    splits_.push_back(split_ranking_data(data_, options_, session.observer()));
    // Before the ranks' data can lead them to poll different numbers of times.
    session.check_data(data_fingerprint());
    for (int fold = 0; fold < options_.rank.folds.value_or(0); ++fold)
      splits_.push_back(split_fold(data_, fold, options_));
    for (const Split& split : splits_) trainers_.push_back(make_trainer(split, options_, session));
  }

  RankResult solve(const OnNewModel& on_new_best) {
    const Individual best = search_within_memory(on_new_best);

    RankResult result;
    result.model = trainer().model_from(best);
    measure_and_compare(result);
    trainer().explain(best, result);
    if (splits_.size() > 1 && is_root()) cross_validate(result);
    result.held_out = split().held_out;
    result.convention = describe({split().empty}, split().data.train);

    return result;
  }

 private:
  const Split& split() const { return splits_.front(); }
  Trainer& trainer() const { return *trainers_.front(); }
  int threads() const { return session_.placement().threads; }
  bool is_root() const { return session_.communicator().is_root(); }

  std::uint64_t data_fingerprint() const {
    const RankingData& data = split().data;
    Hash hash;
    hash.add(fingerprint(data.train, threads())).add(data.valid ? fingerprint(*data.valid, threads()) : 0);
    if (data.baseline) hash.add(bytes_of(format_model(*data.baseline)));
    // These options refer to features by name.
    if (const RankOptions& rank = options_.rank;
        rank.formula || !rank.increasing.empty() || !rank.decreasing.empty()) {
      for (const std::string& name : data.train.feature_names) hash.add(bytes_of(name));
    }
    return hash.value();
  }

  Individual search(const OnNewModel& on_new_best) {
    std::function<void(const Individual&)> publish;
    if (on_new_best) {
      publish = [&](const Individual& best) {
        if (trainer().is_usable(best)) on_new_best(trainer().model_from(best));
      };
    }
    if (patience_of(split(), options_) == 0 && needs_default_stop(options_.stop))
      resolve(options_.stop.stall, kRankStall);
    const IslandContext context = on_islands(session_.context(), options_);
    if (trainers_.size() == 1) return session_.run(*trainer().make_search(context), publish);

    std::vector<std::unique_ptr<IslandSearch>> searches;
    searches.reserve(trainers_.size());
    for (const auto& each : trainers_) searches.push_back(each->make_search(context));
    Folds folds(context, std::move(searches));
    session_.run(folds, publish);
    champions_ = folds.champions();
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

  NamedModel reference_for(const Trainer& of_split) const {
    return data_.baseline ? NamedModel{"baseline", *data_.baseline} : of_split.reference();
  }

  void measure_and_compare(RankResult& result) const {
    const NamedModel reference = reference_for(trainer());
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
    if (data_.baseline && is_root())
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
      score_into(reference_scores, reference_for(*trainers_[index]).model);
      result.fold_fitness.push_back(measure(scores, {"", unseen}, split()).fitness);
    }
    if (data_.baseline)
      session_.observer().note("the folds favour rank.baseline if it was fitted to the training queries");
    const NamedPart folds{"folds", data_.train};
    result.parts.push_back(measure(scores, folds, split()));
    result.comparisons.push_back(compare(scores, reference_scores, folds, split()));
  }

  RankingData data_;
  Options& options_;
  Session& session_;

  std::deque<Split> splits_;
  std::vector<std::unique_ptr<Trainer>> trainers_;  // by split
  std::vector<Individual> champions_;               // by split, if there are folds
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
