#include "rank/training/model_selection.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>

#include "rank/aim.hpp"
#include "rank/training/best_feature.hpp"

namespace Atoll::rank {
namespace {

// Blends are tried at multiples of 1 / kBlendSteps. A baseline often leads by the noise of a few validation
// queries, and then a small step towards it keeps most of what evolution learnt.
constexpr int kBlendSteps = 8;

// Of a model's scores over a data set.
struct ScoreMoments {
  double mean = 0;
  double mean_label = 0;
  double squares = 0;   // of the centred scores, summed
  double products = 0;  // of the centred scores and labels, summed
};

ScoreMoments score_moments(std::span<const double> scores, const Dataset& data) {
  ScoreMoments moments;
  for (const Document& document : data.documents) {
    moments.mean += scores[document.row] / data.size();
    moments.mean_label += double{document.label} / data.size();
  }
  for (const Document& document : data.documents) {
    const double distance = scores[document.row] - moments.mean;
    moments.products += distance * (document.label - moments.mean_label);
    moments.squares += distance * distance;
  }
  return moments;
}

// Puts the scores on the scale of the labels by least squares, but never reverses their order.
void calibrate_to_labels(Model& model, const ScoreMoments& moments) {
  const double factor = moments.products > 0 ? moments.products / moments.squares : 1;
  model.rescale(factor, moments.mean_label - factor * moments.mean);
}

Eigen::VectorXf to_vector(std::span<const float> genome, bool normalise) {
  Eigen::VectorXf genes = Eigen::Map<const Eigen::VectorXf>(genome.data(), std::ssize(genome));
  if (normalise) genes.normalize();
  return genes;
}

}  // namespace

ModelSelector::ModelSelector(const ScoringData& training, const Dataset& selection_data,
                             const Metric& fitness, EmptyQueries empty,
                             const std::optional<std::vector<float>>& ridge_seed, int threads,
                             const std::function<bool()>& interrupted, Constraints constraints)
    : training_(training),
      selection_data_(selection_data),
      fitness_(fitness),
      empty_(empty),
      labels_(label_range(training.data())),
      threads_(threads),
      constraints_(std::move(constraints)) {
  const Dataset& data = training.data();
  const Basis& basis = training.basis();
  if (ridge_seed) add_baseline(BaselineKind::kRidgeSeed, basis.to_model(*ridge_seed), *ridge_seed);

  Model model;
  std::vector<float> genome(basis.stride());
  if (fitness.ranks()) {
    Term& term = model.terms.emplace_back(best_single_feature(training, threads, interrupted, constraints_));
    term.influence = std::sqrt(score_moments(predict(model, data, threads), data).squares / data.size());
    basis.isolate(term.feature, static_cast<float>(term.weight), genome.data());
    add_baseline(BaselineKind::kBestFeature, std::move(model), std::move(genome));
  } else {
    genome[basis.bias_column()] = majority_label(data);
    model.bias = genome[basis.bias_column()];
    add_baseline(BaselineKind::kMajorityLabel, std::move(model), std::move(genome));
  }
}

void ModelSelector::add_lambda_rank_seed(const std::vector<float>& genome) {
  add_baseline(BaselineKind::kLambdaRankSeed, training_.basis().to_model(genome), genome);
}

void ModelSelector::add_users_model(const Model& model) {
  const Basis& basis = training_.basis();
  const Dataset& data = training_.data();
  std::vector<float> genome = basis.to_genome(model);
  constraints_.project(genome);
  if (fitness_.ranks()) {
    Eigen::Map<Eigen::VectorXf>(genome.data(), std::ssize(genome)).normalize();
  } else {  // the other columns have a mean of 0
    const double mean = score_moments(predict(model, data, threads_), data).mean;
    genome[basis.bias_column()] = static_cast<float>(std::clamp(mean, -kMaxImportedGene, kMaxImportedGene));
  }
  Model expressed = basis.to_model(genome);
  add_baseline(BaselineKind::kUsersModel, std::move(expressed), std::move(genome));
}

void ModelSelector::add_baseline(BaselineKind kind, Model model, std::vector<float> genome) {
  const double value = value_of(model);
  baselines_.push_back({kind, std::move(model), std::move(genome), value});
}

SelectedModel ModelSelector::select(std::span<const float> genome) const {
  const Basis& basis = training_.basis();
  const bool ranks = fitness_.ranks();
  const Baseline& best = *std::ranges::max_element(baselines_, {}, &Baseline::value);
  Model model = finish(basis.to_model(genome), ranks);
  if (const double value = value_of(model); value >= best.value)
    return {.model = std::move(model), .value = value, .genome = {genome.begin(), genome.end()}};

  for (int step = 1; step < kBlendSteps; ++step) {
    const float weight = static_cast<float>(step) / kBlendSteps;
    SelectedModel blend = between(genome, best.genome, weight);
    if (ranks && blend.model.terms.empty()) continue;  // opposite weights have cancelled
    if (const double value = value_of(blend.model); value >= best.value)
      return {std::move(blend.model), value, best.kind, weight, std::move(blend.genome)};
  }

  model = finish(best.model, ranks);
  // Calibration adds a bias, which can round scores of very different magnitudes into ties.
  if (value_of(model) != best.value) model = finish(best.model, false);
  return {std::move(model), best.value, best.kind, 1, best.genome};
}

SelectedModel ModelSelector::between(std::span<const float> from, std::span<const float> to,
                                     float share) const {
  const bool ranks = fitness_.ranks();
  const Eigen::VectorXf start = to_vector(from, ranks);
  const Eigen::VectorXf blend = start + share * (to_vector(to, ranks) - start);
  std::vector<float> genome(blend.begin(), blend.end());
  constraints_.project(genome);
  return {.model = finish(training_.basis().to_model(genome), ranks), .genome = genome};
}

Model ModelSelector::finish(Model model, bool calibrate) const {
  const Dataset& data = training_.data();
  describe_training(data, fitness_, model);
  const std::vector<double> scores = predict(model, data, threads_);
  model.lowest_score = min_score(scores, data);
  if (calibrate) calibrate_to_labels(model, score_moments(scores, data));
  return model;
}

double ModelSelector::value_of(const Model& model) const {
  const std::vector<double> scores = predict(model, selection_data_, threads_);
  return aim_value(selection_data_, scores, fitness_, {empty_}, labels_);
}

void describe_training(const Dataset& data, const Metric& fitness, Model& model) {
  model.fitness = name_of(fitness);
  model.first_id = data.first_id;
  model.width = data.width;
  model.feature_names = data.feature_names;
  model.labels = label_range(data);
}

double min_score(std::span<const double> scores, const Dataset& data) {
  std::optional<double> lowest;
  for (const Document& document : data.documents) {
    const double score = scores[document.row];
    if (std::isfinite(score)) lowest = std::min(lowest.value_or(score), score);
  }
  return lowest.value_or(0);
}

}  // namespace Atoll::rank
