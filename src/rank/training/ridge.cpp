// Conjugate gradients need only passes over the rows, where the normal equations of an additive model on
// 5,000 features would need 3 GB.
#include "rank/training/ridge.hpp"

#include <Eigen/Core>

#include <algorithm>

#include "cluster/threads.hpp"

namespace Atoll::rank {
namespace {

// Independent of the number of threads, so that sums are always taken in the same order.
constexpr int kParts = 64;
// Evolution refines the seed, so a rough solution will do. The tolerance is relative to the first residual.
constexpr int kMaxIterations = 48;
constexpr double kTolerance = 1e-3;

using Eigen::VectorXd;
using Eigen::VectorXf;

// The mean over all documents of row * response(block, document, row), with rows centred per query when
// ranking. Centring the rows centres the response_sum too, and needs no second pass.
template <class Response>
VectorXd correlate(const ScoringData& scoring, int threads, const Response& response) {
  const Basis& basis = scoring.basis();
  const std::vector<QueryBlock>& query_blocks = scoring.query_blocks();
  Eigen::MatrixXd parts = Eigen::MatrixXd::Zero(basis.stride(), kParts);
  parallel_for(threads, kParts, [&](std::int64_t part, int) {
    VectorXf row(basis.stride());
    VectorXf pivot = VectorXf::Zero(basis.stride());
    VectorXf row_sum(basis.stride());
    VectorXf product_sum(basis.stride());
    const Range range = block_range(std::ssize(query_blocks), kParts, static_cast<int>(part));
    for (const QueryBlock& block : std::span(query_blocks).subspan(range.begin, range.size())) {
      const Document* const documents = &scoring.data().documents[block.begin];
      if (scoring.ranks()) basis.expand(documents[block.pivot].features, pivot.data());
      row_sum.setZero();
      product_sum.setZero();
      float response_sum = 0;
      for (int document = 0; document < block.size; ++document) {
        basis.expand(documents[document].features, row.data());
        row -= pivot;
        const float value = response(block, document, row);
        response_sum += value;
        row_sum += row;
        product_sum += value * row;
      }
      if (scoring.ranks()) product_sum -= response_sum / static_cast<float>(block.size) * row_sum;
      parts.col(part) += product_sum.cast<double>();
    }
  });
  double documents = 0;
  for (const QueryBlock& block : query_blocks) documents += block.size;
  return parts.rowwise().sum() / std::max(documents, 1.0);
}

}  // namespace

std::vector<float> ridge(const ScoringData& scoring, double strength, int threads) {
  const Basis& basis = scoring.basis();
  // For accuracy, each document is an independent sample, and the bias is not penalised.
  const auto samples =
      static_cast<double>(scoring.ranks() ? scoring.query_blocks().size() : scoring.data().documents.size());
  VectorXd penalty = VectorXd::Constant(basis.stride(), strength * basis.size() / std::max(samples, 1.0));
  if (!scoring.ranks()) penalty[basis.size() - 1] = 0;

  VectorXd solution = VectorXd::Zero(basis.stride());
  VectorXd residual =
      correlate(scoring, threads, [&](const QueryBlock& block, int document, const VectorXf&) {
        return scoring.regression_target(block, document);
      });
  VectorXd direction = residual;
  const double target_residual = kTolerance * residual.norm();
  for (int iteration = 0; iteration < kMaxIterations && residual.norm() > target_residual; ++iteration) {
    const VectorXf weights = direction.cast<float>();
    const VectorXd product = penalty.cwiseProduct(direction) +
                             correlate(scoring, threads, [&](const QueryBlock&, int, const VectorXf& row) {
                               return row.dot(weights);
                             });
    const double curvature = direction.dot(product);
    if (!(curvature > 0)) break;
    const double squared_residual = residual.squaredNorm();
    solution += squared_residual / curvature * direction;
    residual -= squared_residual / curvature * product;
    direction = residual + residual.squaredNorm() / squared_residual * direction;
  }
  if (scoring.ranks()) solution.normalize();
  return {solution.begin(), solution.end()};
}

}  // namespace Atoll::rank
