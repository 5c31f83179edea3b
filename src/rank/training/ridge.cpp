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

// The sum over all documents of row * response. The response is the row's product with `weights`, or if those
// are null the regression target. When ranking, rows are centred per query, which centres the responses too.
VectorXd correlate_dense(const ScoringData& scoring, const VectorXf* weights, int threads) {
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
      if (scoring.ranks()) basis.expand(scoring.data(), documents[block.pivot], pivot.data());
      row_sum.setZero();
      product_sum.setZero();
      float response_sum = 0;
      for (int document = 0; document < block.size; ++document) {
        basis.expand(scoring.data(), documents[document], row.data());
        row -= pivot;
        const float value = weights ? row.dot(*weights) : scoring.regression_target(block, document);
        response_sum += value;
        row_sum += row;
        product_sum += value * row;
      }
      if (scoring.ranks()) product_sum -= response_sum / static_cast<float>(block.size) * row_sum;
      parts.col(part) += product_sum.cast<double>();
    }
  });
  return parts.rowwise().sum();
}

double dot(const SparseRow& row, const VectorXf& weights) {
  double sum = 0;
  for (int i = 0; i < row.size(); ++i) sum += double{row.values[i]} * weights[row.indices[i]];
  return sum;
}

// The same from ScoringData::sparse_rows(), in one pass over the stored values.
VectorXd correlate_sparse(const ScoringData& scoring, const VectorXf* weights) {
  const Eigen::Map<const VectorXf> offset(scoring.sparse_offset().data(),
                                          std::ssize(scoring.sparse_offset()));
  const double offset_response = weights && !scoring.ranks() ? offset.dot(*weights) : 0;
  VectorXd sum = VectorXd::Zero(scoring.basis().stride());
  double response_sum = 0;
  VectorXd responses;
  for (const QueryBlock& block : scoring.query_blocks()) {
    const auto row_of = [&](int document) {
      return scoring.sparse_rows()[std::size_t(block.first_chunk) * kChunkRows + document];
    };
    responses.resize(block.size);
    for (int document = 0; document < block.size; ++document) {
      responses[document] = weights ? dot(row_of(document), *weights) / block.row_scale + offset_response
                                    : scoring.regression_target(block, document);
    }
    if (scoring.ranks()) responses.array() -= responses.mean();
    response_sum += responses.sum();
    for (int document = 0; document < block.size; ++document) {
      const SparseRow row = row_of(document);
      const double factor = responses[document] / block.row_scale;
      for (int i = 0; i < row.size(); ++i) sum[row.indices[i]] += factor * row.values[i];
    }
  }
  if (!scoring.ranks()) sum += response_sum * offset.cast<double>();
  return sum;
}

// The mean instead of the sum: X'y / n, or with weights X'Xw / n.
VectorXd correlate(const ScoringData& scoring, const VectorXf* weights, int threads) {
  double documents = 0;
  for (const QueryBlock& block : scoring.query_blocks()) documents += block.size;
  const VectorXd sum = scoring.data().is_sparse() ? correlate_sparse(scoring, weights)
                                                  : correlate_dense(scoring, weights, threads);
  return sum / std::max(documents, 1.0);
}

}  // namespace

std::vector<float> ridge(const ScoringData& scoring, double strength, int threads,
                         const std::function<bool()>& interrupted) {
  const Basis& basis = scoring.basis();
  // For accuracy, each document is an independent sample, and the bias is not penalised.
  const auto samples =
      static_cast<double>(scoring.ranks() ? scoring.query_blocks().size() : scoring.data().documents.size());
  VectorXd penalty = VectorXd::Constant(basis.stride(), strength * basis.size() / std::max(samples, 1.0));
  if (!scoring.ranks()) penalty[basis.bias_column()] = 0;

  VectorXd solution = VectorXd::Zero(basis.stride());
  VectorXd residual = correlate(scoring, nullptr, threads);
  VectorXd direction = residual;
  const double target_residual = kTolerance * residual.norm();
  for (int iteration = 0; iteration < kMaxIterations && residual.norm() > target_residual; ++iteration) {
    if (iteration > 0 && interrupted && interrupted()) break;
    const VectorXf weights = direction.cast<float>();
    const VectorXd product = penalty.cwiseProduct(direction) + correlate(scoring, &weights, threads);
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
