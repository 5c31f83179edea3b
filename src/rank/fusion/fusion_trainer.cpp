// Learns a weight for each run by CMA-ES, and keeps as much of the fit as the queries bear out.
#include <algorithm>

#include "rank/evaluation.hpp"
#include "rank/formula/formula_scorer.hpp"
#include "rank/formula/parser.hpp"
#include "rank/fusion/fusion_model.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/training/trainer.hpp"

namespace Atoll::rank {
namespace {

// The k of Cormack, Clarke and Büttcher, and the engines' default.
constexpr int kUsualRankConstant = 60;

std::optional<int> resolve_rank_constant(FusionOptions& options) {
  if (options.method != FusionMethod::kReciprocalRank) return std::nullopt;
  return resolve(options.rank_constant, kUsualRankConstant);
}

class FusionTrainer : public Trainer {
 public:
  FusionTrainer(const Split& split, Options& options, Session& session)
      : split_(split),
        pool_(split.data.train),
        placement_(session.placement()),
        is_root_(session.communicator().is_root()),
        runs_(runs_in(pool_)),
        rank_constant_(resolve_rank_constant(options.fuse)),
        training_(pool_, parse_formula(fusion_as_formula(runs_, rank_constant_)), runs_, split.fitness,
                  split.empty, split.labels, placement_.threads),
        prior_(equal_weights(rank_constant_)),
        best_run_(find_best_run()) {
    if (const auto& users = split.data.baseline; users && users->rank_constant == rank_constant_) {
      std::vector<double> weights(runs_);
      for (const Term& term : users->terms) weights[term.feature - 1] = term.weight;
      prior_ = fusion_model(pool_, weights, rank_constant_);
    }
    resolve_cma_population(options, placement_);
  }

  std::unique_ptr<IslandSearch> make_search(const IslandContext& context) override {
    CmaProblem problem = formula_problem(training_, placement_);
    problem.bounds.assign(runs_, {0, 1});
    const double largest = std::ranges::max(prior_.terms, {}, &Term::weight).weight;
    for (const Term& term : prior_.terms) problem.start.push_back(term.weight / largest / 2);
    problem.min_improvement = min_progress(training_.unit());
    return make_cma_es(context, std::move(problem));
  }

  Model model_from(const Individual& best) const override {
    const std::vector<double> weights = from_bytes<double>(best.genome);
    const Model fitted =
        std::ranges::max(weights) > 0 ? fusion_model(pool_, weights, rank_constant_) : prior_;
    Model model = shrink_towards(prior_, fitted, pool_, split_.fitness, split_.empty, placement_.threads);
    model.fitness = name_of(split_.fitness);
    return model;
  }

  NamedModel reference() const override { return {"best_run", best_run_}; }

  double fold_dependence() const override { return 1.05; }

  void explain(const Individual& /*best*/, RankResult& result) const override {
    if (!is_root_) return;
    for (const NamedModel& baseline :
         {NamedModel{"equal_weights", equal_weights(std::nullopt)},
          NamedModel{"rrf", equal_weights(rank_constant_.value_or(kUsualRankConstant))}, reference()}) {
      result.baselines.push_back({baseline.name, evaluated(baseline.model, split_, placement_.threads)});
    }
  }

 private:
  Model find_best_run() const {
    std::vector<double> values;
    for (int run = 1; run <= runs_; ++run) {
      const std::vector<double> scores = predict(single_run_model(pool_, run), pool_, placement_.threads);
      values.push_back(evaluate(pool_, scores, {&split_.fitness, 1}, {split_.empty}, split_.labels).front());
    }
    return single_run_model(pool_, static_cast<int>(std::ranges::max_element(values) - values.begin()) + 1);
  }

  Model equal_weights(std::optional<int> rank_constant) const {
    return fusion_model(pool_, std::vector(runs_, 1.0), rank_constant);
  }

  const Split& split_;
  const Dataset& pool_;
  const Placement& placement_;
  bool is_root_;
  int runs_;
  std::optional<int> rank_constant_;
  FormulaData training_;
  Model prior_;  // equal weights, or the user's
  Model best_run_;
};

}  // namespace

std::unique_ptr<Trainer> make_fusion_trainer(const Split& split, Options& options, Session& session) {
  return std::make_unique<FusionTrainer>(split, options, session);
}

}  // namespace Atoll::rank
