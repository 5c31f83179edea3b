// The normal distribution that CMA-ES samples, and its update from ranked samples.
//
// This is dd-CMA (Akimoto and Hansen, "Diagonal Acceleration for Covariance Matrix Adaptation Evolution
// Strategies", 2020). A sample is mean + step_size * scales .* (root * normal), where root is the square root
// of a correlation matrix. The scales adapt about n times as fast as the correlations, so variables in very
// different units cost little even in hundreds of dimensions.
#pragma once

#include <Eigen/Core>

#include <span>

#include "support/bytes.hpp"

namespace Atoll {

class CmaDistribution {
 public:
  CmaDistribution(const Eigen::VectorXd& mean, double step_size);

  const Eigen::VectorXd& mean() const { return mean_; }
  // Of each coordinate.
  Eigen::VectorXd deviations() const { return step_size_ * scales_; }
  // Whether it is too narrow, or too ill-conditioned, for double precision.
  bool is_degenerate() const;

  // From a vector of independent standard normal numbers.
  Eigen::VectorXd sample(const Eigen::Ref<const Eigen::VectorXd>& normal) const;

  // What sample() multiplies its argument by.
  Eigen::MatrixXd transform() const { return deviations().asDiagonal() * root_; }
  // The inverse of sample().
  Eigen::VectorXd normal_of(const Eigen::VectorXd& coordinates) const;

  // Raises the deviations that are below these.
  void widen_to(const Eigen::VectorXd& least) { scales_ = scales_.cwiseMax(least / step_size_); }

  // Each column of `normals` gave a sample, and `ranking` lists them from the best. There are at least two.
  void update(const Eigen::Ref<const Eigen::MatrixXd>& normals, std::span<const int> ranking);

  void save(ByteWriter& writer) const;
  // Throws RunError unless the saved distribution has this one's dimension.
  void load(ByteReader& reader);

 private:
  // An exponentially fading sum of the mean's steps.
  struct EvolutionPath {
    Eigen::VectorXd sum;
    double variance = 0;  // of each coordinate if selection were random; it tends to 1

    void add(const Eigen::VectorXd& step, double rate, bool is_stalled = false);
  };

  // Calls visit(values, count) for all of the state.
  template <class Self, class Visit>
  static void for_each_array(Self& self, const Visit& visit);

  Eigen::VectorXd whitened(const EvolutionPath& path) const;
  void apply_correlation_change();

  Eigen::VectorXd mean_;
  double step_size_;
  Eigen::VectorXd scales_;
  Eigen::MatrixXd root_;
  Eigen::MatrixXd inverse_root_;
  double root_condition_ = 1;

  EvolutionPath step_size_path_;
  EvolutionPath scale_path_;
  EvolutionPath correlation_path_;

  // The lower triangle of the updates since the last eigendecomposition, and the sum of their learning rates.
  Eigen::MatrixXd correlation_change_;
  double pending_rate_ = 0;
};

}  // namespace Atoll
