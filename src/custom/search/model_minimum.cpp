#include "custom/search/model_minimum.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

#include <algorithm>

namespace Atoll::custom {
namespace {

constexpr int kLinearisations = 8;
constexpr int kBisections = 50;
// Of a slope over the radius. It keeps a linear problem's steps finite.
constexpr double kLeastCurvature = 1e-4;
constexpr double kDualRidge = 1e-10;

// What must be added to the curvatures for a step within the radius, as in a trust-region method.
double damping_for(const Eigen::VectorXd& slopes, const Eigen::VectorXd& curvatures, double radius) {
  const auto suffices = [&](double added) {
    return (slopes.array() / (curvatures.array() + added)).matrix().norm() <= radius;
  };
  if (curvatures.minCoeff() > 0 && suffices(0)) return 0;
  double low = std::max(0.0, -curvatures.minCoeff());
  double high = low + slopes.norm() / radius;
  for (int bisection = 0; bisection < kBisections; ++bisection) {
    const double middle = (low + high) / 2;
    (suffices(middle) ? high : low) = middle;
  }
  return high;
}

// The multipliers of the shortest x with excesses + normals' * x <= 0, which is -normals * multipliers. The
// most broken constraint joins the active ones, and any whose multiplier turns negative leaves.
Eigen::VectorXd project(Eigen::MatrixXd normals, Eigen::VectorXd excesses) {
  const Eigen::VectorXd lengths = normals.colwise().norm().cwiseMax(std::numeric_limits<double>::min());
  normals.array().rowwise() /= lengths.transpose().array();
  excesses.array() /= lengths.array();
  Eigen::VectorXd multipliers = Eigen::VectorXd::Zero(excesses.size());
  std::vector<Eigen::Index> active;
  for (Eigen::Index step = 0; step < 2 * normals.rows() + 2; ++step) {
    Eigen::VectorXd left = excesses - normals.transpose() * (normals * multipliers);
    for (const Eigen::Index index : active) left[index] = 0;
    Eigen::Index worst = 0;
    if (!(left.maxCoeff(&worst) > 0)) break;
    for (active.push_back(worst); !active.empty(); active.erase(active.begin() + worst)) {
      const std::span<const Eigen::Index> chosen = active;
      const Eigen::MatrixXd own = normals(Eigen::all, chosen);
      Eigen::MatrixXd products = own.transpose().lazyProduct(own);
      products.diagonal().array() += kDualRidge;
      const Eigen::VectorXd solved = products.ldlt().solve(Eigen::VectorXd(excesses(chosen)));
      multipliers.setZero();
      if (solved.minCoeff(&worst) < 0) continue;
      multipliers(chosen) = solved;
      break;
    }
  }
  return multipliers.cwiseQuotient(lengths);
}

}  // namespace

ModelMinimum minimum_of(const Quadratic& objective, std::span<const Quadratic> constraints, double radius) {
  const Eigen::Index dimension = objective.slopes.size();
  ModelMinimum minimum{Eigen::VectorXd::Zero(dimension), Eigen::VectorXd::Zero(std::ssize(constraints)),
                       false};
  Eigen::VectorXd& point = minimum.point;
  for (int round = 0; round < kLinearisations && point.allFinite(); ++round) {
    Quadratic lagrangian = objective;
    Eigen::MatrixXd normals(dimension, std::ssize(constraints));
    Eigen::VectorXd values(normals.cols());
    for (Eigen::Index index = 0; index < normals.cols(); ++index) {
      const Quadratic& constraint = constraints[index];
      normals.col(index) = constraint.slopes_at(point);
      values[index] = constraint.value_at(point);
      lagrangian.slopes += minimum.multipliers[index] * constraint.slopes;
      if (constraint.hessian.size() > 0)
        lagrangian.hessian += minimum.multipliers[index] * constraint.hessian;
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> axes(lagrangian.hessian);
    const double damping =
        damping_for(axes.eigenvectors().transpose() * lagrangian.slopes, axes.eigenvalues(), radius);
    const Eigen::VectorXd curvatures = (axes.eigenvalues().array() + damping)
                                           .max(damping > 0 || !minimum.multipliers.isZero(0)
                                                    ? kLeastCurvature * objective.slopes.norm() / radius
                                                    : 0);
    // In these coordinates every curvature is 1, so the constrained step is a projection of the free one.
    const Eigen::MatrixXd stretch = axes.eigenvectors() * curvatures.cwiseSqrt().cwiseInverse().asDiagonal();
    const Eigen::VectorXd free_step = -(stretch.transpose() * (objective.slopes_at(point) + damping * point));
    normals = stretch.transpose().lazyProduct(normals).eval();
    minimum.multipliers = project(normals, values + normals.transpose() * free_step);
    point += stretch * (free_step - normals * minimum.multipliers);
    minimum.is_within_reach = point.norm() < radius;
    if (!minimum.is_within_reach) point *= radius / point.norm();
    const auto holds = [&](const Quadratic& constraint) { return constraint.value_at(point) <= 0; };
    if (minimum.multipliers.isZero(0) && std::ranges::all_of(constraints, holds)) break;
  }
  return minimum;
}

}  // namespace Atoll::custom
