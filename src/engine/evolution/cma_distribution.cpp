#include "engine/evolution/cma_distribution.hpp"

#include <Eigen/Eigenvalues>

#include <algorithm>
#include <cmath>

namespace Atoll {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// A wider distribution only samples the mirror images of the unit cube.
constexpr double kMaxDeviation = 0.5;
constexpr double kMinDeviation = 1e-14;
constexpr double kMaxRootCondition = 1e7;
// One change may shrink a variance by this share at most, which keeps the matrix positive definite.
constexpr double kMaxShrinkage = 0.75;
// An eigendecomposition takes n^3 steps, so it waits until the rates sum to this over n.
constexpr double kRateBetweenDecompositions = 0.5;

double effective_size(const VectorXd& weights) {
  return weights.sum() * weights.sum() / weights.squaredNorm();
}

// By rank: logarithmically falling, and summing to 1 over the better half and to -1 over the worse.
struct RecombinationWeights {
  explicit RecombinationWeights(Eigen::Index samples) {
    const auto count = static_cast<double>(samples);
    const VectorXd raw = VectorXd::LinSpaced(samples, 1, count).unaryExpr([&](double rank) {
      return std::log((count + 1) / 2 / rank);
    });
    positive = raw.cwiseMax(0) / raw.cwiseMax(0).sum();
    negative = raw.cwiseMin(0) / -raw.cwiseMin(0).sum();
    parents = effective_size(positive);
  }

  VectorXd positive;
  VectorXd negative;
  double parents;  // the variance effective selection mass
};

// For the covariance matrix or for its diagonal, whichever has this many free parameters.
struct LearningRates {
  LearningRates(const RecombinationWeights& recombination, double dimension, double free_parameters) {
    const double parents = recombination.parents;
    const auto samples = static_cast<double>(recombination.positive.size());
    rank_one = 1 / (2 * (free_parameters / dimension + 1) * std::pow(dimension + 1, 0.75) + parents / 2);
    rank_mu = std::min((parents + 1 / parents - 2 + samples / (2 * (samples + 5))) * rank_one, 1 - rank_one);
    path = std::sqrt(parents * rank_one) / 2;
    const double negative_sum =
        1 + std::min(rank_one / rank_mu, 2 * effective_size(recombination.negative) / (parents + 2));
    weights = rank_mu * (recombination.positive + negative_sum * recombination.negative);
  }

  double rank_one;
  double rank_mu;
  double path;
  VectorXd weights;  // of each ranked sample in the rank-mu update, rate included
};

}  // namespace

void CmaDistribution::EvolutionPath::add(const VectorXd& step, double rate, bool is_stalled) {
  const double added_variance = is_stalled ? 0 : rate * (2 - rate);
  sum = (1 - rate) * sum + std::sqrt(added_variance) * step;
  variance = (1 - rate) * (1 - rate) * variance + added_variance;
}

CmaDistribution::CmaDistribution(const VectorXd& mean, double step_size)
    : mean_(mean),
      step_size_(step_size),
      scales_(VectorXd::Ones(mean.size())),
      root_(MatrixXd::Identity(mean.size(), mean.size())),
      inverse_root_(root_),
      step_size_path_{VectorXd::Zero(mean.size())},
      scale_path_(step_size_path_),
      correlation_path_(step_size_path_),
      correlation_change_(MatrixXd::Zero(mean.size(), mean.size())) {}

bool CmaDistribution::is_degenerate() const {
  return !(mean_.allFinite() && deviations().maxCoeff() > kMinDeviation &&
           root_condition_ < kMaxRootCondition);
}

VectorXd CmaDistribution::sample(const Eigen::Ref<const VectorXd>& normal) const {
  return mean_ + step_size_ * scales_.cwiseProduct(root_ * normal);
}

VectorXd CmaDistribution::normal_of(const VectorXd& coordinates) const {
  return inverse_root_ * (coordinates - mean_).cwiseQuotient(deviations());
}

VectorXd CmaDistribution::whitened(const EvolutionPath& path) const {
  return inverse_root_ * path.sum.cwiseQuotient(scales_);
}

void CmaDistribution::update(const Eigen::Ref<const MatrixXd>& normals, std::span<const int> ranking) {
  const auto n = static_cast<double>(mean_.size());
  const RecombinationWeights recombination(normals.cols());
  const double parents = recombination.parents;
  const LearningRates for_correlations(recombination, n, n * (n + 1) / 2);
  const LearningRates for_scales(recombination, n, n);

  VectorXd mean_normal = VectorXd::Zero(mean_.size());
  VectorXd scale_change = VectorXd::Constant(mean_.size(), -for_scales.weights.sum());
  correlation_change_.diagonal().array() -= for_correlations.weights.sum();
  const auto add_outer_product = [&](const VectorXd& vector, double weight) {
    for (Eigen::Index column = 0; column < vector.size(); ++column) {
      const Eigen::Index rows = vector.size() - column;
      correlation_change_.col(column).tail(rows) += weight * vector[column] * vector.tail(rows);
    }
  };
  for (Eigen::Index rank = 0; rank < normals.cols(); ++rank) {
    VectorXd normal = normals.col(ranking[rank]);
    mean_normal += recombination.positive[rank] * normal;
    // A long step is often bad for its length alone, which says nothing against its direction.
    if (recombination.negative[rank] < 0) normal = std::sqrt(n) * normal.normalized();
    scale_change += for_scales.weights[rank] * normal.cwiseAbs2();
    add_outer_product(normal, for_correlations.weights[rank]);
  }
  const VectorXd step = scales_.cwiseProduct(root_ * mean_normal);
  mean_ += step_size_ * step;

  // Cumulative step-size adaptation.
  const double rate = (parents + 2) / (n + parents + 5);
  const double damping = 1 + rate + 2 * std::max(0.0, std::sqrt((parents - 1) / (n + 1)) - 1);
  const double expected_norm = std::sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  step_size_path_.add(std::sqrt(parents) * mean_normal, rate);
  const double norm = step_size_path_.sum.norm();
  step_size_ *= std::exp(rate / damping * (norm / expected_norm - std::sqrt(step_size_path_.variance)));

  // The rank-one updates pause while the step size is far too small.
  const bool is_stalled = norm * norm > (2 + 4 / (n + 1)) * n * step_size_path_.variance;
  correlation_path_.add(std::sqrt(parents) * step, for_correlations.path, is_stalled);
  add_outer_product(whitened(correlation_path_), for_correlations.rank_one);
  correlation_change_.diagonal().array() -= for_correlations.rank_one * correlation_path_.variance;
  scale_path_.add(std::sqrt(parents) * step, for_scales.path, is_stalled);
  scale_change.array() +=
      for_scales.rank_one * (whitened(scale_path_).array().square() - scale_path_.variance);

  // Under strong correlations, a change of one scale alone would undo what has been learnt.
  const double scale_damping = std::max(1.0, root_condition_ - 1);
  scales_.array() *= (scale_change / (2 * scale_damping)).array().exp();
  pending_rate_ += for_correlations.rank_one + for_correlations.rank_mu;
  if (pending_rate_ >= kRateBetweenDecompositions / n) apply_correlation_change();
  scales_ = scales_.cwiseMin(kMaxDeviation / step_size_);
}

// Products are taken coefficient by coefficient, since the order of sums in Eigen's blocked product depends
// on the host's cache sizes.
void CmaDistribution::apply_correlation_change() {
  MatrixXd change = correlation_change_.selfadjointView<Eigen::Lower>();
  Eigen::SelfAdjointEigenSolver<MatrixXd> solver(change, Eigen::EigenvaluesOnly);
  change *= kMaxShrinkage / std::max(-solver.eigenvalues()[0], kMaxShrinkage);
  change.diagonal().array() += 1;
  const auto product = [](const MatrixXd& transposed_left, const MatrixXd& right) -> MatrixXd {
    return transposed_left.transpose().lazyProduct(right);
  };
  const MatrixXd covariance = product(root_, product(change, root_));

  const VectorXd deviations = covariance.diagonal().cwiseSqrt();
  scales_.array() *= deviations.array();
  solver.compute(deviations.cwiseInverse().asDiagonal() * covariance *
                 deviations.cwiseInverse().asDiagonal());
  const VectorXd roots = solver.eigenvalues().cwiseSqrt();
  const MatrixXd axes = solver.eigenvectors().transpose();
  root_ = product(axes, roots.asDiagonal() * axes);
  inverse_root_ = product(axes, roots.cwiseInverse().asDiagonal() * axes);
  root_condition_ = roots[roots.size() - 1] / roots[0];
  correlation_change_.setZero();
  pending_rate_ = 0;
}

template <class Self, class Visit>
void CmaDistribution::for_each_array(Self& self, const Visit& visit) {
  for (auto* const number : {&self.step_size_, &self.root_condition_, &self.pending_rate_}) visit(number, 1);
  for (auto* const vector : {&self.mean_, &self.scales_}) visit(vector->data(), vector->size());
  for (auto* const matrix : {&self.root_, &self.inverse_root_, &self.correlation_change_})
    visit(matrix->data(), matrix->size());
  for (auto* const path : {&self.step_size_path_, &self.scale_path_, &self.correlation_path_}) {
    visit(path->sum.data(), path->sum.size());
    visit(&path->variance, 1);
  }
}

void CmaDistribution::save(ByteWriter& writer) const {
  for_each_array(
      *this, [&](const double* values, std::size_t count) { writer.put_array(std::span(values, count)); });
}

void CmaDistribution::load(ByteReader& reader) {
  for_each_array(*this, [&](double* values, std::size_t count) {
    const std::vector<double> saved = reader.get_array<double>();
    if (saved.size() != count) throw RunError("the checkpoint holds a distribution of another dimension");
    std::ranges::copy(saved, values);
  });
}

}  // namespace Atoll
