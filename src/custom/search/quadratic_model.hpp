// Quadratics that are fitted to samples by least squares. Where an objective and its constraints are smooth,
// the minimum of their models is a far better guess than any sample.
#pragma once

#include <Eigen/Core>

#include <vector>

namespace Atoll::custom {

struct Quadratic {
  double constant = 0;
  Eigen::VectorXd slopes;
  Eigen::MatrixXd hessian;  // empty for a linear function

  Eigen::VectorXd slopes_at(const Eigen::VectorXd& point) const {
    return hessian.size() == 0 ? slopes : slopes + hessian * point;
  }
  double value_at(const Eigen::VectorXd& point) const {
    return constant + (slopes + slopes_at(point)).dot(point) / 2;
  }
};

// How many samples a fit can use, or 0 if the dimension is too high for one.
Eigen::Index samples_for_model(Eigen::Index dimension);

// Each row of the two is a sample, from the best to the worst, and the points should be of about unit spread.
// Returns a model for each column of `values`, raised by its usual error, or none if the samples are too few.
std::vector<Quadratic> fit_quadratics(const Eigen::MatrixXd& points, const Eigen::MatrixXd& values);

}  // namespace Atoll::custom
