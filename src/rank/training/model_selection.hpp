// Turns the genome that evolution found into the model to save. That model is never worse than a baseline on
// the selection data: the validation queries if they choose the model, and otherwise the training data.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "rank/scoring/scoring_data.hpp"
#include "rank/training/constraints.hpp"

namespace Atoll::rank {

enum class BaselineKind { kRidgeSeed, kBestFeature, kMajorityLabel, kUsersModel, kLambdaRankSeed };

// Values are the aim's on the selection data, in double precision and as the mean over the orders of ties.
struct Baseline {
  BaselineKind kind{};
  Model model;
  std::vector<float> genome;  // scores the training data as the model does, up to scale
  double value = 0;
};

struct SelectedModel {
  Model model;
  double value = 0;
  // If the evolved model fell short: the baseline that it was blended with, and that baseline's weight. At
  // weight 1 the model is the baseline, which for a feature is linear even in an additive run.
  std::optional<BaselineKind> baseline = {};
  double baseline_weight = 0;
  std::vector<float> genome = {};
};

class ModelSelector {
 public:
  // Fits and evaluates the baselines. `training` and `selection_data` must outlive it.
  // `interrupted` is as for best_single_feature().
  ModelSelector(const ScoringData& training, const Dataset& selection_data, const Metric& fitness,
                EmptyQueries empty, const std::optional<std::vector<float>>& ridge_seed, int threads,
                const std::function<bool()>& interrupted = {}, Constraints constraints = {});

  void add_lambda_rank_seed(const std::vector<float>& genome);
  // Adds the user's linear or additive model, as far as the basis and the constraints can express it.
  void add_users_model(const Model& model);

  const std::vector<Baseline>& baselines() const { return baselines_; }

  // The genome's model if it reaches every baseline; else its nearest blend with the best baseline that
  // does. The model records its training data, and scores on the scale of the labels.
  SelectedModel select(std::span<const float> genome) const;

  // A blend within the constraints, without its value.
  SelectedModel between(std::span<const float> from, std::span<const float> to, float share) const;

 private:
  void add_baseline(BaselineKind kind, Model model, std::vector<float> genome);
  double value_of(const Model& model) const;
  // Fills in the fields that describe the training data.
  Model finish(Model model, bool calibrate) const;

  const ScoringData& training_;
  const Dataset& selection_data_;
  Metric fitness_;
  EmptyQueries empty_;
  LabelRange labels_;
  int threads_;
  Constraints constraints_;
  std::vector<Baseline> baselines_;
};

// Copies what a model records of its training data.
void describe_training(const Dataset& data, const Metric& fitness, Model& model);

// The lowest finite score, or 0. Scores are indexed by Document::row.
double min_score(std::span<const double> scores, const Dataset& data);

}  // namespace Atoll::rank
