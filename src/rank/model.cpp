#include "rank/model.hpp"

#include <algorithm>
#include <span>

#include "cluster/threads.hpp"

namespace Atoll::rank {

double Term::at(double value) const {
  if (knots.empty()) return weight * value;
  if (value <= knots.front()) return values.front();
  if (value >= knots.back()) return values.back();
  const auto right = std::ranges::upper_bound(knots, value) - knots.begin();
  const double fraction = (value - knots[right - 1]) / (knots[right] - knots[right - 1]);
  return values[right - 1] + fraction * (values[right] - values[right - 1]);
}

void Model::rescale(double factor, double offset) {
  bias = factor * bias + offset;
  lowest_score = factor * lowest_score + offset;
  for (Term& term : terms) {
    term.weight *= factor;
    term.influence *= factor;
    for (double& value : term.values) value *= factor;
  }
}

std::vector<double> predict(const Model& model, const Dataset& data, int threads) {
  std::vector<double> scores(data.rows);
  in_parallel(threads, [&](int thread) {
    const Range range = block_range(data.size(), threads, thread);
    for (const Document& document : std::span(data.documents).subspan(range.begin, range.size())) {
      double score = model.bias;
      for (const Term& term : model.terms) {
        score += term.at(term.feature < data.width ? document.features[term.feature] : 0);
      }
      scores[document.row] = score;
    }
  });
  return scores;
}

}  // namespace Atoll::rank
