// Tunes a formula's parameters by CMA-ES.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "rank/aim.hpp"
#include "rank/evaluation.hpp"
#include "rank/formula/formula_scorer.hpp"
#include "rank/formula/local_problem.hpp"
#include "rank/formula/names.hpp"
#include "rank/formula/parser.hpp"
#include "rank/formula/printer.hpp"
#include "rank/training/model_selection.hpp"
#include "rank/training/trainer.hpp"
#include "support/text.hpp"

namespace Atoll::rank {
namespace {

// With this many training queries there is little to overfit, and a choice by the validation queries alone
// would mostly follow their noise.
constexpr int kAmpleQueriesPerParameter = 10;

// In generations. Each parameter adds one, since the distribution then takes longer to adapt.
constexpr int kFormulaPatience = 50;

// So many parameters, those with the greatest effect, get a curve of so many points.
constexpr int kParameterCurves = 12;
constexpr int kCurvePoints = 16;

// A fitness in the search that is further than this from the saved model's is more than a few swapped ties.
constexpr double kMaxPrecisionLoss = 0.002;

Interval interval_of(const Parameter& parameter) { return {parameter.min, parameter.max, parameter.log}; }

// A baseline's value of a parameter takes the place of its start.
double start_of(const Parameter& parameter, const std::optional<Model>& baseline) {
  if (baseline) {
    const auto found = std::ranges::find(baseline->parameters, parameter.name, &ParameterValue::name);
    if (found != baseline->parameters.end()) return std::clamp(found->value, parameter.min, parameter.max);
  }
  return parameter.start.value_or(interval_of(parameter).at_fraction(0.5));
}

// The search scores a value's nearest float. This is that float's shortest decimal within the bounds.
double as_scored(double value, const Parameter& parameter) {
  const std::optional<double> rounded = parse_real(fmt::format("{}", static_cast<float>(value)));
  return std::clamp(rounded.value_or(value), parameter.min, parameter.max);
}

Model starting_model(const Split& split, const RankOptions& options) {
  Model model;
  model.kind = ModelKind::kFormula;
  describe_training(split.data.train, split.fitness, model);
  model.formula = options.formula.value();
  for (const Parameter& parameter : options.parameters)
    model.parameters.push_back({parameter.name, start_of(parameter, split.data.baseline)});
  return model;
}

Expression checked_expression(const Model& model) {
  return blaming("rank.formula", [&] {
    Expression expression = parse_formula(model);
    if (expression.used(Node::Kind::kFeature).empty())
      throw InputError("it uses no feature, so it cannot rank");
    const std::vector<int> used = expression.used(Node::Kind::kParameter);
    for (int place = 0; place < std::ssize(model.parameters); ++place) {
      if (std::ranges::binary_search(used, place)) continue;
      throw InputError(fmt::format("it does not use the parameter {}; use it or remove it",
                                   quote(model.parameters[place].name)));
    }
    return expression;
  });
}

class FormulaTrainer : public Trainer {
 public:
  FormulaTrainer(const Split& split, Options& options, Session& session)
      : split_(split),
        options_(options),
        placement_(session.placement()),
        is_root_(session.communicator().is_root()),
        start_(starting_model(split, options.rank)),
        expression_(checked_expression(start_)),
        training_(prepare(split.data.train)) {
    if (!training_->depends_on_scores()) throw nothing_to_learn(split.data.train);
    for (const int id : expression_.used(Node::Kind::kFeature)) start_.terms.push_back({id});
    check_precision(options.data_checks());
    if (split.validates) validation_ = prepare(*split.data.valid);
    resolve_cma_population(options, placement_);
    resolve_patience(split, options, kFormulaPatience + std::ssize(start_.parameters));
  }

  std::unique_ptr<IslandSearch> make_search(const IslandContext& context) override {
    CmaProblem problem = whole_problem();
    if (options_.rank.start != RankStart::kRandom) problem.start = start_.parameter_values();
    return make_cma_es(context, std::move(problem));
  }

  std::unique_ptr<IslandSearch> make_local_search(const IslandContext& context,
                                                  const Neighbourhood& known) override {
    if (placement_.on_gpu()) gpu::select(placement_.gpus.front());
    return make_cma_es(context, narrowed(whole_problem(), known));
  }

  bool is_usable(const Individual& best) const override { return best.cost < kInvalidCost; }

  Model model_from(const Individual& best) const override {
    Model model = start_;
    const std::vector<double> values = from_bytes<double>(best.genome);
    for (std::size_t index = 0; index < values.size(); ++index)
      model.parameters[index].value = as_scored(values[index], options_.rank.parameters[index]);
    if (!is_usable(best)) refuse(model);
    const Dataset& train = split_.data.train;
    model.lowest_score = min_score(predict(model, train, placement_.threads), train);
    if (split_.held_out) {  // those rows came as training data too
      const Dataset& valid = *split_.data.valid;
      model.lowest_score =
          std::min(model.lowest_score, min_score(predict(model, valid, placement_.threads), valid));
    }
    return model;
  }

  Model model_between(const Individual& from, const Individual& to, double share) const override {
    const std::vector<double> values =
        point_between(bounds(), from_bytes<double>(from.genome), from_bytes<double>(to.genome), share);
    return model_from({from.cost, to_bytes(values)});
  }

  double offset() const override { return training_->offset(); }

  NamedModel reference() const override { return {"start", start_}; }

  double fold_dependence() const override { return 0.75; }

  void explain(const Individual& /*best*/, RankResult& result) const override {
    if (!is_root_) return;
    result.baselines.push_back({"start", evaluated(start_, split_, placement_.threads)});
    result.effects = effects_at(result.model.parameter_values());
    note_missing_starts();
    warn_of_lost_precision(result.model);
  }

 private:
  std::unique_ptr<FormulaData> prepare(const Dataset& data) const {
    return std::make_unique<FormulaData>(data, expression_, static_cast<int>(start_.parameters.size()),
                                         split_.fitness, split_.empty, split_.labels, placement_.threads);
  }

  // Without a start.
  CmaProblem whole_problem() const {
    CmaProblem problem = formula_problem(*training_, placement_);
    problem.bounds = bounds();
    problem.min_improvement = min_progress(training_->unit());
    if (validation_) {
      const bool pools =
          std::ssize(split_.data.train.queries) >= kAmpleQueriesPerParameter * std::ssize(start_.parameters);
      problem.make_validator = [this, pools] { return validator(pools); };
      problem.early_stopping = {patience_of(split_, options_),
                                min_progress(validation_->unit()) + (pools ? problem.min_improvement : 0)};
    }
    return problem;
  }

  std::vector<Interval> bounds() const {
    std::vector<Interval> intervals;
    std::ranges::transform(options_.rank.parameters, std::back_inserter(intervals), interval_of);
    return intervals;
  }

  void check_precision(const DataChecks& checks) const {
    const std::optional<int> root = training_->blurred_input();
    if (!root) return;
    const auto name_of_feature = [&](int id) { return variable_of(id, start_.feature_names); };
    checks.refuse(
        "precision", split_.data.train.path,
        fmt::format(
            "in a query, the values of {} differ by less than the search's single precision holds; subtract "
            "a fixed base from it before a parameter acts on it, as in (time - 1700000000) / scale",
            quote(to_lucene_expression(expression_, *root, {{}, name_of_feature}))));
  }

  // A point must be valid on both parts. If it `pools` them, its cost is that of all their queries.
  PointScorer validator(bool pools) const {
    return [pools, on_training = formula_problem(*training_, placement_).make_scorer(),
            on_validation = formula_problem(*validation_, placement_).make_scorer()](const double* points,
                                                                                     int count, Cost* costs) {
      std::vector<Cost> training_costs(count);
      on_training(points, count, training_costs.data());
      on_validation(points, count, costs);
      for (int index = 0; index < count; ++index) {
        const bool is_valid = std::max(costs[index], training_costs[index]) < kInvalidCost;
        costs[index] = is_valid ? costs[index] + (pools ? training_costs[index] : 0) : kInvalidCost;
      }
    };
  }

  [[noreturn]] void refuse(const Model& model) const {
    std::string example;
    for (const Dataset* const part : {&split_.selection_data(), &split_.data.train}) {
      if (const auto found = describe_non_finite(predict(model, *part, placement_.threads), *part))
        example = " (" + *found + ")";
    }
    throw OptionError(
        "rank.formula",
        fmt::format("no values that were tried give every row a score that is finite in single precision{}; "
                    "guard its divisions and logarithms, or narrow the bounds",
                    example));
  }

  void note_missing_starts() const {
    std::vector<std::string> names;
    for (const Parameter& parameter : options_.rank.parameters) {
      if (!parameter.start && parameter.min < parameter.max) names.push_back(parameter.name);
    }
    if (names.empty() || split_.data.baseline) return;
    split_.observer.note(fmt::format(
        "the gain is measured from the middle of the range of {}{}; give your present values as `start`",
        quote(names.front()), names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : ""));
  }

  void warn_of_lost_precision(const Model& model) const {
    const std::vector<double> point = model.parameter_values();
    const double searched = fitness_with(point, {{0, point.front()}}).front();
    const Dataset& data = split_.selection_data();
    const double exact = aim_value(data, predict(model, data, placement_.threads), split_.fitness,
                                   {split_.empty, Ties::kWorstFirst}, split_.labels);
    // A blend of two sums is rounded too coarsely to tell.
    if (data.aim.rate > 0 || std::abs(searched - exact) <= kMaxPrecisionLoss * (1 + data.aim.risk)) return;
    split_.observer.warn(fmt::format(
        "the search works in single precision, where this model's {} is {:.4f} and not {:.4f}, so it may be "
        "poorly tuned; a term that is 10,000 times another hides it, so scale large constants down",
        model.fitness, searched, exact));
  }

  // The fitness on the selection data at copies of a point, each with one parameter changed. NaN if invalid.
  std::vector<double> fitness_with(const std::vector<double>& point,
                                   const std::vector<std::pair<int, double>>& changes) const {
    std::vector<double> points;
    for (const auto& [parameter, value] : changes) {
      points.insert(points.end(), point.begin(), point.end());
      points[points.size() - point.size() + parameter] = value;
    }
    const FormulaData& data = validation_ ? *validation_ : *training_;
    std::vector<Cost> costs(changes.size());
    if (placement_.on_gpu()) gpu::select(placement_.gpus.front());
    formula_problem(data, placement_)
        .make_scorer()(points.data(), static_cast<int>(costs.size()), costs.data());
    std::vector<double> fitness(costs.size());
    std::ranges::transform(costs, fitness.begin(), [&](Cost cost) {
      return cost < kInvalidCost ? static_cast<double>(cost) * data.unit() + data.offset() : std::nan("");
    });
    return fitness;
  }

  std::vector<ParameterEffect> effects_at(const std::vector<double>& point) const {
    const auto count = static_cast<int>(point.size());
    std::vector<std::pair<int, double>> changes;
    changes.reserve(count + 1);
    for (int index = 0; index < count; ++index) changes.emplace_back(index, start_.parameters[index].value);
    changes.emplace_back(0, point.front());
    const std::vector<double> when_reset = fitness_with(point, changes);
    std::vector<ParameterEffect> effects;
    for (int index = 0; index < count; ++index) {
      effects.push_back(
          {options_.rank.parameters[index], point[index], when_reset.back() - when_reset[index], {}});
      effects.back().parameter.start = start_.parameters[index].value;
    }

    std::vector<int> by_effect(count);
    std::iota(by_effect.begin(), by_effect.end(), 0);
    std::ranges::stable_sort(by_effect, std::greater(),
                             [&](int index) { return std::fmax(effects[index].gain, 0.0); });
    changes.clear();
    for (const int index : std::span(by_effect).first(std::min(count, kParameterCurves))) {
      for (int step = 0; step < kCurvePoints; ++step)
        changes.emplace_back(index,
                             interval_of(effects[index].parameter).at_fraction(step / (kCurvePoints - 1.0)));
    }
    const std::vector<double> fitness = fitness_with(point, changes);
    for (std::size_t at = 0; at < changes.size(); ++at) {
      if (!std::isnan(fitness[at]))
        effects[changes[at].first].curve.push_back({changes[at].second, fitness[at]});
    }
    return effects;
  }

  const Split& split_;
  const Options& options_;
  const Placement& placement_;
  bool is_root_;
  Model start_;
  Expression expression_;
  std::unique_ptr<FormulaData> training_;
  std::unique_ptr<FormulaData> validation_;  // if it chooses the model
};

}  // namespace

std::unique_ptr<Trainer> make_formula_trainer(const Split& split, Options& options, Session& session) {
  return std::make_unique<FormulaTrainer>(split, options, session);
}

}  // namespace Atoll::rank
