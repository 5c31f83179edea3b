// The part of a ranking run that depends on the kind of model. The rest is shared: folds, the run loop, and
// the evaluation.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "api/rank_split.hpp"
#include "api/session.hpp"

namespace Atoll {

struct NamedModel {
  std::string name;
  rank::Model model;
};

// Trains one model on one split. A genome is the `Individual` that its strategy found.
class Trainer {
 public:
  virtual ~Trainer() = default;

  // The trainer must outlive the strategy.
  virtual std::unique_ptr<Strategy> make_strategy(const Context& context) = 0;
  // What a population takes for each individual, if that is much.
  virtual std::size_t bytes_per_individual() const { return 0; }

  // If not, model_from() throws.
  virtual bool is_usable(const Individual& /*best*/) const { return true; }
  virtual rank::Model model_from(const Individual& best) const = 0;

  // What the model is tested against if the user has given no baseline.
  virtual NamedModel reference() const = 0;
  // Adds the simple models to compare with, and whatever else explains this one. Called on every rank.
  virtual void explain(const Individual& best, RankResult& result) const = 0;
};

// Collective. Resolves the automatic options that the model needs. The task, the options and the session must
// outlive the trainer.
using MakeTrainer = std::unique_ptr<Trainer> (*)(const RankTask& task, Options& options, Session& session);

std::unique_ptr<Trainer> make_weights_trainer(const RankTask& task, Options& options, Session& session);
std::unique_ptr<Trainer> make_formula_trainer(const RankTask& task, Options& options, Session& session);
std::unique_ptr<Trainer> make_fusion_trainer(const RankTask& task, Options& options, Session& session);

// Collective. The whole run.
RankResult train_ranker(const RankingData& data, const Options& options, Session& session,
                        MakeTrainer make_trainer, const std::function<void(const rank::Model&)>& on_new_best);

// The gain in a metric that counts as progress, as a cost with this unit.
Cost min_progress(double unit);

void resolve_patience(const RankTask& task, Options& options, std::int64_t usual);
// 0 if the search is not to converge.
std::int64_t patience_of(const RankTask& task, const Options& options);

// Resolves ga.crossover, ga.population and islands.count for CMA-ES.
void resolve_cma_population(Options& options, const Placement& placement);

}  // namespace Atoll
