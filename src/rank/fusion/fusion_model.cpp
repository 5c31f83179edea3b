#include "rank/fusion/fusion_model.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "rank/fusion/pool.hpp"
#include "rank/paired_test.hpp"

namespace Atoll::rank {
namespace {

// A fit whose gain has so low a p-value is kept whole: the way back to equal weights would only dilute the
// good runs.
constexpr double kConvincingLevel = 0.004;
// In standard errors of the metric's mean. On TREC runs whose equal weights are as good as any, fitting gains
// about 0.3 by chance; where some runs spoil the sum, it gains over 1.
constexpr double kMinGain = 0.6;
// In standard errors of the loss itself.
constexpr double kMaxLoss = 0.5;
constexpr int kShrinkageSteps = 16;

Model without_terms(const Dataset& pool, std::optional<int> rank_constant) {
  Model model;
  model.kind = ModelKind::kFusion;
  model.rank_constant = rank_constant;
  model.width = runs_in(pool) + 1;
  model.feature_names = pool.feature_names;
  model.labels = label_range(pool);
  return model;
}

}  // namespace

Model fusion_model(const Dataset& pool, std::span<const double> weights, std::optional<int> rank_constant) {
  Model model = without_terms(pool, rank_constant);
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (const double weight : weights) {
    model.terms.push_back({.feature = static_cast<int>(model.terms.size()) + 1,
                           .weight = weight / sum,
                           .influence = weight / sum});
  }
  return model;
}

Model single_run_model(const Dataset& pool, int run) {
  Model model = without_terms(pool, 1);
  model.terms.push_back({run, 1});
  return model;
}

double fused_score(const Model& model, const Document& document) {
  double score = 0;
  bool is_returned = false;
  for (const Term& term : model.terms) {
    const double rank = document.features[rank_feature(term.feature, model.width - 1)];
    if (rank == 0) continue;
    is_returned = true;
    score += model.rank_constant ? term.weight / (*model.rank_constant + rank)
                                 : term.weight * document.features[term.feature];
  }
  return is_returned ? score : std::numeric_limits<double>::quiet_NaN();
}

Model fusion_as_formula(int runs, std::optional<int> rank_constant) {
  Model model;
  model.kind = ModelKind::kFormula;
  model.width = rank_feature(runs, runs) + 1;
  for (int run = 1; run <= runs; ++run) {
    model.parameters.push_back({fmt::format("w{}", run), 1});
    model.formula += fmt::format("{}w{}*", run > 1 ? "+" : "", run);
    model.formula += rank_constant
                         ? fmt::format("(f{0}?1/({1}+f{0}):0)", rank_feature(run, runs), *rank_constant)
                         : fmt::format("f{}", run);
  }
  return model;
}

Model shrink_towards(const Model& prior, const Model& fitted, const Dataset& pool, const Metric& metric,
                     EmptyQueries empty, int threads) {
  const auto values_of = [&](const Model& model) {
    return evaluate_queries(pool, predict(model, pool, threads), metric, {empty}, {});
  };
  const std::vector<QueryValue> best = values_of(fitted);
  const std::vector<QueryValue> at_prior = values_of(prior);
  const PairedTest test = paired_test(best, at_prior);
  if (test.gain > 0 && test.p_value <= kConvincingLevel) return fitted;
  // A single query has no standard error, and shows nothing.
  if (!(test.gain > kMinGain * standard_error(at_prior))) return prior;
  for (int step = 1; step < kShrinkageSteps; ++step) {
    std::vector<double> weights(fitted.terms.size());
    for (std::size_t run = 0; run < weights.size(); ++run)
      weights[run] =
          std::lerp(prior.terms[run].weight, fitted.terms[run].weight, double(step) / kShrinkageSteps);
    Model model = fusion_model(pool, weights, fitted.rank_constant);
    const PairedTest loss = paired_test(best, values_of(model));
    if (loss.gain <= kMaxLoss * loss.standard_error) return model;
  }
  return fitted;
}

}  // namespace Atoll::rank
