#include "rank/checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "engine/evolution/cma_es.hpp"
#include "engine/evolution/parameter_checks.hpp"
#include "rank/formula/names.hpp"
#include "rank/formula/parser.hpp"
#include "rank/metrics.hpp"

namespace Atoll::rank {
namespace {

constexpr double kMaxParameter = 1e30;  // the kernels work in single precision
constexpr std::size_t kMaxRuns = 200;

// What is wrong with the parameter, if anything.
std::optional<std::string> fault_of(const Parameter& parameter) {
  if (!is_identifier(parameter.name))
    return "a name is of letters, digits and underscores, and starts with no digit";
  if (!parameter.is_real())
    return "a formula's parameters are real numbers; give only min, max, start and log";
  return fault_of_number(parameter, kMaxParameter);
}

// Its names are checked with the data.
void check_formula(const RankOptions& options) {
  if (!options.formula)
    throw OptionError("rank.model", "rank.formula is not set; add it, with its [rank.parameters]");
  blaming("rank.formula", [&] { parse_formula(*options.formula, [](std::string_view) { return Node{}; }); });
  if (options.parameters.empty() || options.parameters.size() > kMaxCmaDimension) {
    throw OptionError(
        "rank.formula",
        fmt::format("there are {} parameters to tune; list from 1 to {} under [rank.parameters], as in "
                    "boost = {{ min = 0, max = 10, start = 1 }}",
                    options.parameters.size(), kMaxCmaDimension));
  }
  for (const Parameter& parameter : options.parameters) {
    if (const auto fault = fault_of(parameter))
      throw OptionError("rank.parameters." + parameter.name, *fault);
  }
}

void check_model(const Options& options) {
  const RankOptions& ranking = options.rank;
  refuse_if(ranking.model == ModelKind::kFusion, "rank.model", "runs are fused from a FusionData");
  refuse_if(ranking.pieces && ranking.model != ModelKind::kAdditive, "rank.pieces",
            "it needs rank.model=additive");
  if (ranking.model != ModelKind::kFormula) {
    refuse_if(ranking.formula.has_value(), "rank.formula", "it needs rank.model=formula");
    refuse_if(!ranking.parameters.empty(), "rank.parameters", "they need rank.model=formula");
    const Crossover crossover = options.ga.crossover.value_or(Crossover::kBlend);
    refuse_if(crossover == Crossover::kCma, "ga.crossover", "that is for formulas; use blend or uniform");
    refuse_if(crossover == Crossover::kEax || crossover == Crossover::kOrder, "ga.crossover",
              "that is for tours; use blend or uniform");
    return;
  }
  constexpr const char* kForWeights =
      "that is for linear and additive models; a formula's parameters have bounds";
  refuse_if(!ranking.increasing.empty(), "rank.increasing", kForWeights);
  refuse_if(!ranking.decreasing.empty(), "rank.decreasing", kForWeights);
  refuse_if(ranking.max_features.has_value(), "rank.max_features", kForWeights);
  refuse_if(options.ga.crossover.value_or(Crossover::kCma) != Crossover::kCma, "ga.crossover",
            "a formula takes cma");
  check_formula(ranking);
}

void check_aim(const RankOptions& options, const Metric& fitness) {
  check_bounds("rank.risk", options.risk, kRiskBounds);
  check_bounds("rank.secondary_rate", options.secondary_rate, kRateBounds);
  check_bounds("rank.give_up", options.give_up, bounds::kFraction);
  refuse_if(options.risk > 0 && !fitness.ranks(), "rank.risk", "it needs a ranking metric as rank.fitness");
  refuse_if(options.secondary && fitness.measure != Measure::kNdcg, "rank.secondary",
            "it needs rank.fitness=ndcg@K");
  refuse_if(options.secondary_rate && !options.secondary, "rank.secondary_rate", "it needs rank.secondary");
  const bool seeks_front = options.secondary && !options.secondary_rate;
  refuse_if(options.give_up && !seeks_front, "rank.give_up",
            "it picks from a front; set rank.secondary, and no rate");
  refuse_if(options.folds && seeks_front, "rank.folds",
            "a front is not cross-validated; give rank.test, or rank.secondary_rate");
  refuse_if(!std::ranges::all_of(options.position_bias,
                                 [](double bias) { return bias > 0 && std::isfinite(bias); }),
            "rank.position_bias", "give a number above 0 for each position, as in 1,0.6,0.4");
}

}  // namespace

Metric checked_metric(const std::string& option, const std::string& name) {
  if (const std::optional<Metric> metric = parse_metric(name)) return *metric;
  throw OptionError(
      option, "write ndcg@K, err@K, p@K, recall@K, map@K or mrr@K with K from 1, or map, mrr or accuracy");
}

void check_options(const Options& options) {
  const RankOptions& ranking = options.rank;
  check_bounds("rank.holdout", ranking.holdout, kHoldoutBounds);
  check_bounds("rank.patience", ranking.patience, bounds::kGenerations);
  check_bounds("rank.ridge", ranking.ridge, kRidgeBounds);
  check_bounds("rank.step", ranking.step, kStepBounds);
  check_bounds("rank.step_lengths", ranking.step_lengths, kStepLengthsBounds);
  check_bounds("rank.pull", ranking.pull, bounds::kFraction);
  check_bounds("rank.shrink", ranking.shrink, bounds::kFraction);
  check_bounds("rank.pieces", ranking.pieces, kPiecesBounds);
  check_bounds("rank.max_features", ranking.max_features, kFeaturesBounds);
  check_bounds("rank.folds", ranking.folds, kFoldsBounds);
  check_aim(ranking, checked_metric("rank.fitness", ranking.fitness));
  check_model(options);
  check_common_options(options);
}

void check_fusion_options(const Options& options) {
  check_bounds("fuse.rank_constant", options.fuse.rank_constant, kRankConstantBounds);
  check_bounds("rank.folds", options.rank.folds, kFoldsBounds);
  refuse_if(options.rank.risk > 0, "rank.risk", "that is for rankers, and not for fusion");
  refuse_if(options.rank.secondary.has_value(), "rank.secondary", "that is for rankers, and not for fusion");
  refuse_if(options.fuse.rank_constant && options.fuse.method != FusionMethod::kReciprocalRank,
            "fuse.rank_constant", "it needs fuse.method=rrf");
  refuse_if(!checked_metric("rank.fitness", options.rank.fitness).ranks(), "rank.fitness",
            "fused scores are not labels; use a ranking metric");
  refuse_if(options.ga.crossover.value_or(Crossover::kCma) != Crossover::kCma, "ga.crossover",
            "fusion takes cma");
  check_common_options(options);
}

void check_run_count(std::size_t runs) {
  if (runs < 2 || runs > kMaxRuns)
    throw OptionError("fuse.runs", fmt::format("give from 2 to {} runs, not {}", kMaxRuns, runs));
}

}  // namespace Atoll::rank
