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
// Of refitting, for the signs and for the choice of features.
constexpr int kMaxRounds = 8;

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

// The normal equations, and their solution so far.
class RidgeSolver {
 public:
  RidgeSolver(const ScoringData& scoring, double strength, int threads,
              const std::function<bool()>& interrupted)
      : scoring_(scoring),
        threads_(threads),
        interrupted_(interrupted),
        solution_(VectorXd::Zero(scoring.basis().stride())),
        residual_(correlate(scoring, nullptr, threads)),
        target_residual_(kTolerance * residual_.norm()) {
    const Basis& basis = scoring.basis();
    // For accuracy, each document is an independent sample, and the bias is not penalised.
    const auto samples = static_cast<double>(scoring.ranks() ? scoring.query_blocks().size()
                                                             : scoring.data().documents.size());
    penalty_ = VectorXd::Constant(basis.stride(), strength * basis.size() / std::max(samples, 1.0));
    if (!scoring.ranks()) penalty_[basis.bias_column()] = 0;
  }

  const VectorXd& solution() const { return solution_; }
  // The direction of steepest descent, in all columns.
  const VectorXd& residual() const { return residual_; }
  bool is_interrupted() const { return is_interrupted_; }

  // Fits the columns that `is_free` marks with 1, and sets the others to 0.
  void fit(const VectorXd& is_free) {
    if (const VectorXd dropped = solution_ - solution_.cwiseProduct(is_free); !dropped.isZero(0)) {
      solution_ -= dropped;
      residual_ += product_with(dropped);
    }
    VectorXd free_residual = residual_.cwiseProduct(is_free);
    VectorXd direction = free_residual;
    for (int iteration = 0; iteration < kMaxIterations && free_residual.norm() > target_residual_;
         ++iteration) {
      is_interrupted_ = is_interrupted_ || (iteration > 0 && interrupted_ && interrupted_());
      if (is_interrupted_) break;
      const VectorXd product = product_with(direction);
      const double curvature = direction.dot(product);
      if (!(curvature > 0)) break;
      const double squared_residual = free_residual.squaredNorm();
      solution_ += squared_residual / curvature * direction;
      residual_ -= squared_residual / curvature * product;
      free_residual = residual_.cwiseProduct(is_free);
      direction = free_residual + free_residual.squaredNorm() / squared_residual * direction;
    }
  }

 private:
  VectorXd product_with(const VectorXd& vector) const {
    const VectorXf weights = vector.cast<float>();
    return penalty_.cwiseProduct(vector) + correlate(scoring_, &weights, threads_);
  }

  const ScoringData& scoring_;
  int threads_;
  const std::function<bool()>& interrupted_;
  bool is_interrupted_ = false;
  VectorXd penalty_;
  VectorXd solution_;
  VectorXd residual_;
  double target_residual_;
};

// An active-set method: columns that take the wrong sign are held at 0, and the rest are fitted again.
void fit_within_signs(RidgeSolver& solver, VectorXd is_free, const Constraints& constraints) {
  for (int round = 0; round < kMaxRounds && !solver.is_interrupted(); ++round) {
    solver.fit(is_free);
    const double free_columns = is_free.sum();
    for (int column = 0; column < is_free.size(); ++column) {
      if (!constraints.allows_gene(column, solver.solution()[column])) is_free[column] = 0;
    }
    if (is_free.sum() == free_columns) return;
  }
}

// Orthogonal matching pursuit: each round adds the features along which the error falls most steeply.
void fit_by_forward_selection(RidgeSolver& solver, const Constraints& constraints) {
  VectorXd is_free = VectorXd::Ones(solver.solution().size());  // the bias stays so
  std::vector<Range> unused = constraints.features();
  for (const Range columns : unused) is_free.segment(columns.begin, columns.size()).setZero();
  const auto steepness = [&](Range columns) {
    double steepest = 0;
    for (int column = columns.begin; column < columns.end; ++column) {
      const double slope = solver.residual()[column];
      if (constraints.allows_gene(column, slope)) steepest = std::max(steepest, std::abs(slope));
    }
    return steepest;
  };
  const int rounds = std::min(constraints.max_features(), kMaxRounds);
  for (int round = 0; round < rounds && !solver.is_interrupted(); ++round) {
    std::ranges::stable_sort(unused, {}, steepness);
    for (int added = 0; added < block_range(constraints.max_features(), rounds, round).size(); ++added) {
      is_free.segment(unused.back().begin, unused.back().size()).setOnes();
      unused.pop_back();
    }
    fit_within_signs(solver, is_free, constraints);
  }
}

}  // namespace

std::vector<float> ridge(const ScoringData& scoring, double strength, int threads,
                         const std::function<bool()>& interrupted, const Constraints& constraints) {
  RidgeSolver solver(scoring, strength, threads, interrupted);
  if (constraints.caps_features()) {
    fit_by_forward_selection(solver, constraints);
  } else {
    fit_within_signs(solver, VectorXd::Ones(scoring.basis().stride()), constraints);
  }
  const VectorXd solution = scoring.ranks() ? solver.solution().normalized() : solver.solution();
  std::vector<float> genome(solution.begin(), solution.end());
  constraints.project(genome);
  return genome;
}

}  // namespace Atoll::rank
