#include "rank/training/constraints.hpp"

#include <algorithm>
#include <utility>

namespace Atoll::rank {

// Every column rises with its feature, so a direction is the sign of the feature's genes.
Constraints::Constraints(const Basis& basis, std::vector<int> directions, int max_features)
    : directions_(std::move(directions)), signs_(basis.stride()), max_features_(max_features) {
  for (const int id : basis.used_features()) {
    const Range columns = features_.emplace_back(basis.columns_of(id));
    std::fill_n(&signs_[columns.begin], columns.size(), directions_[id]);
    has_directions_ = has_directions_ || directions_[id] != 0;
  }
}

void Constraints::project(std::span<float> genome) const {
  for (int column = 0; has_directions_ && column < std::ssize(genome); ++column) {
    if (!allows_gene(column, genome[column])) genome[column] = 0;
  }
  if (!caps_features()) return;
  const auto genes_of = [&](int feature) {
    return genome.subspan(features_[feature].begin, features_[feature].size());
  };
  std::vector<std::pair<float, int>> strengths;  // negated, so that the strongest come first
  for (int feature = 0; feature < std::ssize(features_); ++feature) {
    float squares = 0;
    for (const float gene : genes_of(feature)) squares += gene * gene;
    strengths.emplace_back(-squares, feature);
  }
  std::ranges::nth_element(strengths, strengths.begin() + max_features_);
  for (const auto& [strength, feature] : std::span(strengths).subspan(max_features_))
    std::ranges::fill(genes_of(feature), 0.0F);
}

}  // namespace Atoll::rank
