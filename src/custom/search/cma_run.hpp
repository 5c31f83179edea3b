// One run of CMA-ES, from a start until it has converged or is hopeless. It takes integers, choices, short
// permutations and constraints, and gives one sample of an update to the minimum of a quadratic model.
#pragma once

#include <deque>

#include "custom/search/choice_odds.hpp"
#include "custom/search/surrogate.hpp"

namespace Atoll::custom {

class CmaRun {
 public:
  // As a fraction of each range: the step size that covers the whole space.
  static constexpr double kWideStep = 0.2;

  // The space must have a number, and must outlive the run. An update takes `samples`, at least 2.
  CmaRun(const Space& space, const Point& centre, double step_size, int samples);

  // How many more it can give before it needs them back.
  int samples_left() const {
    return is_over_ ? 0 : static_cast<int>(normals_.cols() - std::ssize(proposed_));
  }
  bool is_over() const { return is_over_; }

  Point sample(Random& random);
  // Takes the samples back in their order. `record` is the best that any search has found.
  void learn(const Candidate& candidate, const Standing& record);

 private:
  Eigen::Index dimension() const { return normals_.rows(); }
  Eigen::VectorXd coordinates_of(const Point& point, const Eigen::VectorXd& near) const;
  Eigen::VectorXd normal_for_foreign(const Point& point) const;

  void update(const Standing& record);
  void keep_integers_moving();
  void consult_surrogate(std::span<const int> ranking, const Standing& record);
  bool has_stalled(double best, double median, const Standing& record);

  const Space& space_;
  Eigen::MatrixXd normals_;  // a column for each sample of this update
  CmaDistribution distribution_;
  ChoiceOdds odds_;
  Point leader_;  // the best sample of the last update, whose permutations the next ones take
  Lagrangian lagrangian_;
  std::vector<Point> proposed_;
  std::vector<Candidate> returned_;

  Surrogate surrogate_;
  std::optional<Point> guess_;  // the first sample of this update

  std::deque<double> recent_bests_;
  double best_median_ = kWorst;
  int stalled_updates_ = 0;
  bool is_over_ = false;
};

}  // namespace Atoll::custom
