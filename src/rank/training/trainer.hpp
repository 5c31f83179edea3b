// The part of a ranking run that depends on the kind of model. The rest is shared: folds, the run loop, and
// the evaluation.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "engine/evolution/islands.hpp"
#include "engine/session.hpp"
#include "rank/training/split.hpp"

namespace Atoll::rank {

struct NamedModel {
  std::string name;
  Model model;
};

// The answers of searches for other aims on the same queries, and the two that flank the present aim.
struct Neighbourhood {
  std::span<const Individual> answers;
  std::size_t below = 0;
  std::size_t above = 0;
};

// Trains one model on one split. A genome is the `Individual` that its search found.
class Trainer {
 public:
  virtual ~Trainer() = default;

  // The trainer must outlive the search.
  virtual std::unique_ptr<IslandSearch> make_search(const IslandContext& context) = 0;
  // The same, near what is known to be good. Throws RunError for an answer that is not of this problem.
  virtual std::unique_ptr<IslandSearch> make_local_search(const IslandContext& context,
                                                          const Neighbourhood& /*known*/) {
    return make_search(context);
  }
  // What a population takes for each individual, if that is much.
  virtual std::size_t bytes_per_individual() const { return 0; }

  // If not, model_from() throws.
  virtual bool is_usable(const Individual& /*best*/) const { return true; }
  virtual Model model_from(const Individual& best) const = 0;

  // A model this share of the way from one's to the other's. Both are of trainers on the same queries.
  virtual Model model_between(const Individual& from, const Individual& /*to*/, double /*share*/) const {
    return model_from(from);
  }
  // The genome of model_from(), which may not be the search's own.
  virtual Individual as_chosen(const Individual& best) const { return best; }
  // What the aim's value has beyond the search's cost.
  virtual double offset() const { return 0; }

  // What the model is tested against if the user has given no baseline.
  virtual NamedModel reference() const = 0;
  // Each fold's queries train the other folds' models, so the folds' gains go together. This is the share by
  // which that raises the variance of their mean when there are many folds. bench/noise.py calibrates it.
  virtual double fold_dependence() const = 0;
  // Adds the simple models to compare with, and whatever else explains this one. Called on every rank.
  virtual void explain(const Individual& best, RankResult& result) const = 0;
};

// Collective. Resolves the automatic options that the model needs. The split, the options and the session
// must outlive the trainer.
using MakeTrainer = std::unique_ptr<Trainer> (*)(const Split& split, Options& options, Session& session);

std::unique_ptr<Trainer> make_weights_trainer(const Split& split, Options& options, Session& session);
std::unique_ptr<Trainer> make_formula_trainer(const Split& split, Options& options, Session& session);
std::unique_ptr<Trainer> make_fusion_trainer(const Split& split, Options& options, Session& session);

// The gain in a metric that counts as progress, as a cost with this unit.
Cost min_progress(double unit);

void resolve_patience(const Split& split, Options& options, std::int64_t usual);
// 0 if the search is not to converge.
std::int64_t patience_of(const Split& split, const Options& options);

// Resolves ga.crossover, ga.population and islands.count for CMA-ES.
void resolve_cma_population(Options& options, const Placement& placement);

}  // namespace Atoll::rank
