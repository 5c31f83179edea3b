#include "rank/training/baselines.hpp"

#include <algorithm>

namespace Atoll::rank {
namespace {

constexpr std::size_t kBatchSize = 512;

void fit_to_labels(Model& model, const Dataset& data, std::span<const double> scores) {
  double mean_score = 0;
  double mean_label = 0;
  for (const Document& document : data.documents) {
    mean_score += scores[document.row] / data.size();
    mean_label += double{document.label} / data.size();
  }
  double covariance = 0;
  double variance = 0;
  for (const Document& document : data.documents) {
    const double distance = scores[document.row] - mean_score;
    covariance += distance * (document.label - mean_label);
    variance += distance * distance;
  }
  const double factor = covariance > 0 ? covariance / variance : 1;
  model.rescale(factor, mean_label - factor * mean_score);
}

}  // namespace

Model finished_model(const ScoringData& training, std::span<const float> genome, int threads) {
  const Dataset& data = training.data();
  Model model = training.basis().to_model(genome);
  model.first_id = data.first_id;
  model.width = data.width;
  model.feature_names = data.feature_names;
  model.labels = label_range(data);
  const std::vector<double> scores = predict(model, data, threads);
  model.lowest_score = min_score(scores, data);
  if (training.ranks()) fit_to_labels(model, data, scores);
  return model;
}

double min_score(std::span<const double> scores, const Dataset& data) {
  const auto score = [&](const Document& document) { return scores[document.row]; };
  return score(std::ranges::min(data.documents, {}, score));
}

Model best_single_feature(const Basis& basis, Scorer& scorer) {
  std::vector<Term> candidates;
  for (const int feature : basis.used_features()) {
    candidates.push_back({feature, 1});
    candidates.push_back({feature, -1});
  }
  std::vector<Cost> costs(candidates.size());
  std::vector<float> genomes;
  for (std::size_t first = 0; first < candidates.size(); first += kBatchSize) {
    const std::size_t count = std::min(kBatchSize, candidates.size() - first);
    genomes.assign(count * basis.stride(), 0);
    for (std::size_t index = 0; index < count; ++index) {
      const Term& term = candidates[first + index];
      basis.isolate(term.feature, static_cast<float>(term.weight), &genomes[index * basis.stride()]);
    }
    scorer.score(genomes.data(), static_cast<int>(count), &costs[first]);
  }
  Model model;
  model.terms = {candidates.at(std::ranges::min_element(costs) - costs.begin())};
  return model;
}

}  // namespace Atoll::rank
