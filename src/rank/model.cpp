#include "rank/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "cluster/threads.hpp"
#include "rank/formula/parser.hpp"
#include "rank/fusion/fusion_model.hpp"
#include "rank/fusion/pool.hpp"
#include "rank/sparse_matrix.hpp"
#include "support/errors.hpp"

namespace Atoll::rank {
namespace {

// Each thread has its own copy of `score_of`.
template <class ScoreOf>
std::vector<double> score_documents(const Dataset& data, int threads, const ScoreOf& score_of) {
  std::vector<double> scores(data.rows);
  in_parallel(threads, [&](int thread) {
    ScoreOf own_copy = score_of;
    const Range range = block_range(data.size(), threads, thread);
    for (const Document& document : std::span(data.documents).subspan(range.begin, range.size())) {
      scores[document.row] = own_copy(document);
    }
  });
  return scores;
}

std::vector<double> predict_formula(const Model& model, const Dataset& data, int threads) {
  const Expression expression = parse_formula(model);
  const std::vector<double> parameters = model.parameter_values();
  return score_documents(
      data, threads, [&, evaluator = Evaluator(expression, parameters)](const Document& document) mutable {
        return evaluator.value_of(expression.root(), data, document);
      });
}

std::vector<double> predict_fusion(const Model& model, const Dataset& pool, int threads) {
  if (pool.is_sparse() || !pool.is_pool || runs_in(pool) != model.width - 1)
    throw InputError(fmt::format("this model fuses {} runs; give it those", model.width - 1));
  return score_documents(pool, threads,
                         [&](const Document& document) { return fused_score(model, document); });
}

std::vector<double> predict_dense(const Model& model, const Dataset& data, int threads) {
  return score_documents(data, threads, [&](const Document& document) {
    double score = model.bias;
    for (const Term& term : model.terms) {
      const bool is_plain = term.feature < data.width && !data.offsets;
      score +=
          term.at(is_plain ? document.features[term.feature] : feature_value(data, document, term.feature));
    }
    return score;
  });
}

// Starts from the score of a row of zeros, and corrects it for each stored value.
std::vector<double> predict_sparse(const Model& model, const Dataset& data, int threads) {
  double score_of_zeros = model.bias;
  std::vector<const Term*> term_of(data.width);
  for (const Term& term : model.terms) {
    score_of_zeros += term.at(0);
    if (term.feature < data.width) term_of[term.feature] = &term;
  }
  return score_documents(data, threads, [&](const Document& document) {
    const SparseRow features = sparse_features_of(data, document);
    double score = score_of_zeros;
    for (int i = 0; i < features.size(); ++i) {
      if (const Term* const term = term_of[features.indices[i]]) {
        const double value = data.offsets ? feature_value(data, document, term->feature) : features.values[i];
        score += term->at(value) - term->at(0);
      }
    }
    return score;
  });
}

}  // namespace

double Term::at(double value) const {
  if (knots.empty()) return weight * value;
  if (knots.size() == 1) return values.front();
  // Without branches, since the values come in no order.
  const double inside = std::min(std::max(value, knots.front()), knots.back());
  const auto left =
      std::count_if(knots.begin() + 1, knots.end(), [&](double knot) { return knot <= inside; });
  const auto piece = std::min(left, std::ssize(knots) - 2);
  const double fraction = (inside - knots[left]) / (knots[piece + 1] - knots[piece]);
  return values[left] + fraction * (values[piece + 1] - values[piece]);
}

std::vector<double> Model::parameter_values() const {
  std::vector<double> values(parameters.size());
  std::ranges::transform(parameters, values.begin(), &ParameterValue::value);
  return values;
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
  if (model.kind == ModelKind::kFormula) return predict_formula(model, data, threads);
  if (model.kind == ModelKind::kFusion) return predict_fusion(model, data, threads);
  return data.is_sparse() ? predict_sparse(model, data, threads) : predict_dense(model, data, threads);
}

}  // namespace Atoll::rank
