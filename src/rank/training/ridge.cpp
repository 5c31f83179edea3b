// Conjugate gradients need only passes over the rows, where the normal equations of an additive model on
// 5,000 features would need 3 GB.
#include "rank/training/ridge.hpp"

#include <Eigen/Core>

#include <algorithm>

#include "cluster/threads.hpp"

namespace Atoll::rank {
namespace {

constexpr int kParts = 64;  // fixed, so that sums are taken in one order
constexpr int kMaxIterations = 48;
constexpr double kTolerance = 1e-3;

using Eigen::VectorXd;
using Eigen::VectorXf;

// The mean over all documents of row * response(heat, document, row), with rows centred per query when
// ranking. Centring the rows centres the responses too, and needs no second pass.
template <class Response>
VectorXd correlate(const ScoringData& scoring, int threads, const Response& response) {
  const Basis& basis = scoring.basis();
  const std::vector<QueryBlock>& query_blocks = scoring.query_blocks();
  Eigen::MatrixXd parts = Eigen::MatrixXd::Zero(basis.stride(), kParts);
  parallel_for(threads, kParts, [&](std::int64_t part, int) {
    VectorXf row(basis.stride());
    VectorXf pivot = VectorXf::Zero(basis.stride());
    VectorXf rows(basis.stride());
    VectorXf products(basis.stride());
    const Range mine = block_range(std::ssize(query_blocks), kParts, static_cast<int>(part));
    for (const QueryBlock& heat : std::span(query_blocks).subspan(mine.begin, mine.size())) {
      const Document* const documents = &scoring.data().documents[heat.begin];
      if (scoring.ranks()) basis.expand(documents[heat.pivot].features, pivot.data());
      rows.setZero();
      products.setZero();
      float responses = 0;
      for (int document = 0; document < heat.size; ++document) {
        basis.expand(documents[document].features, row.data());
        row -= pivot;
        const float value = response(heat, document, row);
        responses += value;
        rows += row;
        products += value * row;
      }
      if (scoring.ranks()) products -= responses / static_cast<float>(heat.size) * rows;
      parts.col(part) += products.cast<double>();
    }
  });
  double documents = 0;
  for (const QueryBlock& heat : query_blocks) documents += heat.size;
  return parts.rowwise().sum() / std::max(documents, 1.0);
}

}  // namespace

std::vector<float> ridge(const ScoringData& scoring, double strength, int threads) {
  const Basis& basis = scoring.basis();
  // When labels are predicted, each document is evidence of its own, and the bias goes free.
  const auto samples =
      static_cast<double>(scoring.ranks() ? scoring.query_blocks().size() : scoring.data().documents.size());
  VectorXd penalty = VectorXd::Constant(basis.stride(), strength * basis.size() / std::max(samples, 1.0));
  if (!scoring.ranks()) penalty[basis.size() - 1] = 0;

  VectorXd solution = VectorXd::Zero(basis.stride());
  VectorXd residual = correlate(scoring, threads, [&](const QueryBlock& heat, int document, const VectorXf&) {
    return scoring.merit(heat, document);
  });
  VectorXd direction = residual;
  const double enough = kTolerance * residual.norm();
  for (int iteration = 0; iteration < kMaxIterations && residual.norm() > enough; ++iteration) {
    const VectorXf weights = direction.cast<float>();
    const VectorXd image = penalty.cwiseProduct(direction) +
                           correlate(scoring, threads, [&](const QueryBlock&, int, const VectorXf& row) {
                             return row.dot(weights);
                           });
    const double curvature = direction.dot(image);
    if (!(curvature > 0)) break;
    const double before = residual.squaredNorm();
    solution += before / curvature * direction;
    residual -= before / curvature * image;
    direction = residual + residual.squaredNorm() / before * direction;
  }
  if (scoring.ranks()) solution.normalize();
  return {solution.begin(), solution.end()};
}

}  // namespace Atoll::rank
