#include "rank/training/lambda_rank.hpp"

#include <Eigen/Core>
#include <Eigen/IterativeLinearSolvers>

#include <algorithm>
#include <cmath>

#include "cluster/threads.hpp"

namespace Atoll::rank {
namespace {

using Eigen::MatrixXf;
using Eigen::VectorXd;
using Eigen::VectorXf;

constexpr int kNewtonSteps = 8;
constexpr double kWeightPenalty = 10;
// Independent of the number of threads, so that sums are always taken in the same order.
constexpr int kPartialSums = 16;
// The gradient is of all queries. A sample will do for the Hessian, which costs far more.
constexpr int kHessianRowsPerColumn = 512;
// A pair has a document among the query's first, and another within the second limit.
constexpr int kLeadingDocuments = 30;
constexpr int kPairedDocuments = 512;

// The loss's derivatives, summed over some queries.
class PairwiseDerivatives {
 public:
  PairwiseDerivatives(const ScoringData& scoring, const VectorXf& weights)
      : scoring_(scoring),
        weights_(weights),
        descent_(VectorXd::Zero(weights.size())),
        hessian_(MatrixXf::Zero(weights.size(), weights.size())) {}

  const VectorXd& descent() const { return descent_; }  // the negative gradient
  const MatrixXf& hessian() const { return hessian_; }

  void add(const QueryBlock& block, bool with_hessian) {
    rank_documents(block);
    const auto count = static_cast<int>(ranking_.size());
    VectorXf lambdas = VectorXf::Zero(count);
    MatrixXf curvatures = MatrixXf::Zero(rows_.rows(), with_hessian ? count : 0);
    for (int high = 0; high < std::min(count, kLeadingDocuments); ++high) {
      for (int low = high + 1; low < count; ++low) {
        const float gain = ranking_[high].gain - ranking_[low].gain;
        if (gain == 0) continue;
        const float stake = gain * (ranking_[high].discount - ranking_[low].discount);
        const float margin = std::copysign(ranking_[high].score - ranking_[low].score, gain);
        const float misorder = 1 / (1 + std::exp(margin));  // its probability
        lambdas[high] += stake * misorder;
        lambdas[low] -= stake * misorder;
        if (!with_hessian) continue;
        const auto change = std::abs(stake) * misorder * (1 - misorder) * (rows_.col(high) - rows_.col(low));
        curvatures.col(high) += change;
        curvatures.col(low) -= change;
      }
    }
    for (int place = 0; place < count; ++place) {
      descent_ += (lambdas[place] * rows_.col(place)).cast<double>();
      if (with_hessian) hessian_.noalias() += rows_.col(place) * curvatures.col(place).transpose();
    }
  }

 private:
  struct Ranked {
    float score;
    float gain;
    int document;
    float discount = 0;
  };

  // Leaves the best documents in `ranking_`, and their rows, less the first's, in the columns of `rows_`.
  void rank_documents(const QueryBlock& block) {
    const auto expand = [&](int document, float* row) {
      scoring_.basis().expand(scoring_.data(), scoring_.data().documents[block.begin + document], row);
    };
    VectorXf row(weights_.size());
    ranking_.clear();
    for (int document = 0; document < block.size; ++document) {
      expand(document, row.data());
      ranking_.push_back({row.dot(weights_), scoring_.regression_target(block, document), document});
    }
    std::ranges::sort(ranking_, {},
                      [](const Ranked& one) { return std::tuple(-one.score, one.gain, one.document); });
    ranking_.resize(std::min(block.size, kPairedDocuments));
    rows_.resize(weights_.size(), std::ssize(ranking_));
    for (int place = 0; place < std::ssize(ranking_); ++place) {
      ranking_[place].discount = static_cast<float>(discount(place));
      expand(ranking_[place].document, rows_.col(place).data());
    }
    rows_.colwise() -= VectorXf(rows_.col(0));
  }

  const ScoringData& scoring_;
  const VectorXf& weights_;
  VectorXd descent_;
  MatrixXf hessian_;
  std::vector<Ranked> ranking_;
  MatrixXf rows_;
};

// It leaves the weights that are 0 alone.
VectorXf newton_step(const ScoringData& scoring, const VectorXf& weights, int threads) {
  const std::vector<QueryBlock>& blocks = scoring.query_blocks();
  const auto columns = static_cast<int>(weights.size());
  const int interval = divide_up(scoring.data().size(), kHessianRowsPerColumn * columns);
  std::vector<PairwiseDerivatives> parts(kPartialSums, {scoring, weights});
  parallel_for(threads, kPartialSums, [&](std::int64_t part, int) {
    const Range range = block_range(std::ssize(blocks), kPartialSums, static_cast<int>(part));
    for (int query = range.begin; query < range.end; ++query)
      parts[part].add(blocks[query], query % interval == 0);
  });

  VectorXd descent = -kWeightPenalty * weights.cast<double>();
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(columns, columns);
  for (const PairwiseDerivatives& part : parts) {
    descent += part.descent();
    hessian += interval * part.hessian().cast<double>();
  }
  const VectorXd is_free = (weights.array() != 0).cast<double>();
  hessian = is_free.asDiagonal() * hessian * is_free.asDiagonal();
  hessian.diagonal().array() += kWeightPenalty;
  // Unlike Eigen's factorisations, it does not round differently with the size of the processor's caches.
  Eigen::ConjugateGradient<Eigen::MatrixXd> solver(hessian);
  return solver.solve(descent.cwiseProduct(is_free)).cast<float>();
}

}  // namespace

std::vector<float> lambda_rank(const ScoringData& scoring, const std::vector<float>& start, int threads,
                               const std::function<bool()>& interrupted, const Constraints& constraints) {
  // Newton's method is safest from small scores, where the loss is nearly quadratic.
  constexpr float kInitialLength = 0.1F;
  VectorXf weights = kInitialLength * Eigen::Map<const VectorXf>(start.data(), std::ssize(start));
  for (int step = 0; step < kNewtonSteps && !interrupted(); ++step) {
    weights += newton_step(scoring, weights, threads);
    constraints.project(std::span(weights.data(), weights.size()));
  }
  weights.normalize();
  return {weights.begin(), weights.end()};
}

}  // namespace Atoll::rank
