#include "custom/search/quadratic_model.hpp"

#include <Eigen/Cholesky>

#include <cmath>

namespace Atoll::custom {
namespace {

// A fit with products of coordinates takes time with the sixth power of the dimension, and one with squares
// alone with the third.
constexpr Eigen::Index kMaxFullDimension = 16;
constexpr Eigen::Index kMaxDiagonalDimension = 50;
constexpr double kLeastSamplesPerTerm = 1.1;
constexpr double kMostSamplesPerTerm = 2;
// The best sample counts this many times as much as the worst.
constexpr double kBestWeight = 20;
constexpr double kRidge = 1e-13;

Eigen::Index term_count(Eigen::Index dimension, bool is_full) {
  return 1 + dimension + (is_full ? dimension * (dimension + 1) / 2 : dimension);
}

// Calls visit(term, row, column) for each term of the second order.
template <class Visit>
void for_each_product(Eigen::Index dimension, bool is_full, const Visit& visit) {
  Eigen::Index term = 1 + dimension;
  for (Eigen::Index row = 0; row < dimension; ++row) {
    for (Eigen::Index column = is_full ? 0 : row; column <= row; ++column) visit(term++, row, column);
  }
}

Eigen::MatrixXd terms_of(const Eigen::MatrixXd& points, bool is_full) {
  Eigen::MatrixXd terms(points.rows(), term_count(points.cols(), is_full));
  terms.col(0).setOnes();
  terms.middleCols(1, points.cols()) = points;
  for_each_product(points.cols(), is_full, [&](Eigen::Index term, Eigen::Index row, Eigen::Index column) {
    terms.col(term) = points.col(row).cwiseProduct(points.col(column));
  });
  return terms;
}

}  // namespace

Eigen::Index samples_for_model(Eigen::Index dimension) {
  if (dimension > kMaxDiagonalDimension) return 0;
  return std::lround(kMostSamplesPerTerm *
                     static_cast<double>(term_count(dimension, dimension <= kMaxFullDimension)));
}

// Products of matrices are taken coefficient by coefficient, as in CmaDistribution, so that every host gets
// the same sums.
std::vector<Quadratic> fit_quadratics(const Eigen::MatrixXd& points, const Eigen::MatrixXd& values) {
  const Eigen::Index dimension = points.cols();
  const auto suffices = [&](bool is_full) {
    return static_cast<double>(points.rows()) >
           kLeastSamplesPerTerm * static_cast<double>(term_count(dimension, is_full));
  };
  if (!suffices(false)) return {};
  const bool is_full = dimension <= kMaxFullDimension && suffices(true);
  const Eigen::VectorXd weights = Eigen::VectorXd::LinSpaced(points.rows(), kBestWeight, 1).normalized();
  const Eigen::MatrixXd terms = weights.asDiagonal() * terms_of(points, is_full);
  Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(terms.cols(), terms.cols());
  normal.triangularView<Eigen::Lower>() = terms.transpose().lazyProduct(terms);
  normal.diagonal().array() += kRidge;
  const Eigen::LDLT<Eigen::MatrixXd> factors(normal);

  std::vector<Quadratic> models;
  for (const auto& column : values.colwise()) {
    const Eigen::VectorXd targets = weights.array() * (column.array() - column[0]);
    const Eigen::VectorXd coefficients = factors.solve(terms.transpose() * targets);
    const double error =
        (terms * coefficients - targets).norm() + kRidge * (targets.norm() + std::abs(column[0]));
    if (!std::isfinite(error)) return {};
    Quadratic model{column[0] + coefficients[0] + error, coefficients.segment(1, dimension),
                    Eigen::MatrixXd::Zero(dimension, dimension)};
    for_each_product(dimension, is_full, [&](Eigen::Index term, Eigen::Index one, Eigen::Index other) {
      model.hessian(one, other) = model.hessian(other, one) = (one == other ? 2 : 1) * coefficients[term];
    });
    models.push_back(std::move(model));
  }
  return models;
}

}  // namespace Atoll::custom
