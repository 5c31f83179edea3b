#include "api/rank.hpp"

#include <fmt/core.h>

#include <deque>
#include <new>
#include <utility>

#include "api/checks.hpp"
#include "api/rank_evaluation.hpp"
#include "api/rank_session.hpp"
#include "api/rank_trainer.hpp"
#include "engine/lockstep.hpp"
#include "rank/alignment.hpp"
#include "rank/feature_blocks.hpp"
#include "support/hash.hpp"

namespace Atoll {
namespace {

constexpr std::int64_t kRankStall = 100;

RankingData with_aligned_baseline(RankingData data) {
  try {
    if (data.baseline) data.baseline = rank::align_to(*data.baseline, data.train);
  } catch (const InputError& error) {
    throw OptionError("rank.baseline", error.what());
  }
  return data;
}

// The main search, and one for each fold.
class RankSolver {
 public:
  RankSolver(const RankingData& data, Options options, Session& session, MakeTrainer make_trainer)
      : data_(with_aligned_baseline(data)), options_(std::move(options)), session_(session) {
    tasks_.push_back(split_ranking_data(data_, options_, session.observer()));
    // Before the ranks' data can lead them to poll different numbers of times.
    fingerprint_ = data_fingerprint();
    session.check_data(fingerprint_);
    for (int fold = 0; fold < options_.rank.folds.value_or(0); ++fold)
      tasks_.push_back(split_fold(data_, fold, options_));
    for (const RankTask& task : tasks_) trainers_.push_back(make_trainer(task, options_, session));
  }

  RankResult solve(const std::function<void(const rank::Model&)>& on_new_best) {
    Search search = make_search();
    if (on_new_best) {
      search.on_new_best = [&](const Individual& best) {
        if (trainer().is_usable(best)) on_new_best(trainer().model_from(best));
      };
    }
    SearchResult found = evolve(search);

    RankResult result;
    result.model = trainer().model_from(found.champion);
    measure_and_compare(result);
    trainer().explain(found.champion, result);
    if (tasks_.size() > 1 && is_root()) cross_validate(result);
    result.held_out = task().held_out;
    result.convention = describe({task().empty}, task().data.train);
    result.run = std::move(found.summary);
    return result;
  }

 private:
  const RankTask& task() const { return tasks_.front(); }
  Trainer& trainer() const { return *trainers_.front(); }
  int threads() const { return session_.placement().threads; }
  bool is_root() const { return session_.communicator().is_root(); }

  std::uint64_t data_fingerprint() const {
    const RankingData& data = task().data;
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

  Search make_search() {
    Search search;
    search.fingerprint = fingerprint_;
    if (patience_of(task(), options_) == 0) search.default_stall = kRankStall;
    search.make_strategy = [this](const Context& context) -> std::unique_ptr<Strategy> {
      if (trainers_.size() == 1) return trainer().make_strategy(context);
      std::vector<std::unique_ptr<Strategy>> searches;
      searches.reserve(trainers_.size());
      for (const auto& each : trainers_) searches.push_back(each->make_strategy(context));
      return std::make_unique<Lockstep>(context, std::move(searches));
    };
    if (trainers_.size() > 1)
      search.on_end = [this](Strategy& strategy) {
        champions_ = dynamic_cast<Lockstep&>(strategy).champions();
      };
    return search;
  }

  // Blames a lack of memory on the population if that is larger than the data.
  SearchResult evolve(const Search& search) {
    try {
      return session_.evolve(options_, search);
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
    for (const NamedPart& part : parts_of(task().data)) {
      const std::vector<double> scores = predict(result.model, part.data, threads());
      result.parts.push_back(measure(scores, part, task()));
      if (!is_root()) continue;
      const std::vector<double> reference_scores = predict(reference.model, part.data, threads());
      result.comparisons.push_back(compare(scores, reference_scores, part, task()));
      warn_of_non_finite("model", result.model, scores, part.data);
      warn_of_non_finite(reference.name, reference.model, reference_scores, part.data);
    }
    result.compared_with = reference.name;
    if (data_.baseline && is_root())
      result.baselines.push_back({reference.name, evaluated(reference.model, task(), threads())});
  }

  void warn_of_non_finite(const std::string& name, const rank::Model& model, std::span<const double> scores,
                          const rank::Dataset& data) const {
    if (model.kind != rank::ModelKind::kFormula) return;
    if (const std::optional<std::string> rows = describe_non_finite(scores, data))
      session_.observer().warn(
          fmt::format("with the {}, {}; such a row counts as not retrieved", name, *rows));
  }

  // Each training query is scored by the model that did not see it.
  void cross_validate(RankResult& result) const {
    std::vector<double> scores(data_.train.rows);
    std::vector<double> reference_scores(data_.train.rows);
    for (std::size_t index = 1; index < tasks_.size(); ++index) {
      const rank::Dataset& unseen = tasks_[index].data.test.value();
      const auto score_into = [&](std::vector<double>& all, const rank::Model& model) {
        const std::vector<double> of_fold = predict(model, unseen, threads());
        for (const rank::Document& document : unseen.documents) all[document.row] = of_fold[document.row];
      };
      score_into(scores, trainers_[index]->model_from(champions_[index]));
      score_into(reference_scores, reference_for(*trainers_[index]).model);
      result.fold_fitness.push_back(measure(scores, {"", unseen}, task()).fitness);
    }
    if (data_.baseline)
      session_.observer().note("the folds favour rank.baseline if it was fitted to the training queries");
    const NamedPart folds{"folds", data_.train};
    result.parts.push_back(measure(scores, folds, task()));
    result.comparisons.push_back(compare(scores, reference_scores, folds, task()));
  }

  RankingData data_;
  Options options_;
  Session& session_;
  std::uint64_t fingerprint_ = 0;
  std::deque<RankTask> tasks_;
  std::vector<std::unique_ptr<Trainer>> trainers_;  // by task
  std::vector<Individual> champions_;               // by task, if there are folds
};

}  // namespace

RankResult train_ranker(const RankingData& data, const Options& options, Session& session,
                        MakeTrainer make_trainer,
                        const std::function<void(const rank::Model&)>& on_new_best) {
  try {
    return RankSolver(data, options, session, make_trainer).solve(on_new_best);
  } catch (const std::bad_alloc&) {
    throw RunError(
        fmt::format("out of memory for training data of {} rows and {} features; use fewer rows or "
                    "features, or fewer ranks on a node",
                    data.train.size(), data.train.width - data.train.first_id));
  }
}

RankResult solve(const RankingData& data, const Options& options, Session& session,
                 const std::function<void(const rank::Model&)>& on_new_best) {
  check_rank_options(options);
  const bool is_formula = options.rank.model == rank::ModelKind::kFormula;
  return train_ranker(data, options, session, is_formula ? make_formula_trainer : make_weights_trainer,
                      on_new_best);
}

RankResult solve(const RankingData& data, const Options& options, Observer& observer,
                 Communicator* communicator) {
  return solve_collectively<RankResult>(data, options, check_rank_options, observer, communicator);
}

}  // namespace Atoll
