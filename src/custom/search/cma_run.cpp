#include "custom/search/cma_run.hpp"

#include <cmath>

#include "custom/search/variation.hpp"
#include "engine/evolution/normal.hpp"

namespace Atoll::custom {
namespace {

constexpr Interval kFractions{0, 1};

// Of the samples, where the space has permutations.
constexpr double kReorderedShare = 0.25;

// A run has converged once its best merits differ by this share, and is hopeless once the record is this many
// times as far below them as they differ.
constexpr double kConvergedRange = 1e-13;
constexpr double kHopelessRanges = 100;
constexpr int kMinStalledUpdates = 60;

}  // namespace

CmaRun::CmaRun(const Space& space, const Point& centre, double step_size, int samples)
    : space_(space),
      normals_(std::ssize(space.numbers()), samples),
      distribution_(coordinates_of(centre, Eigen::VectorXd::Constant(dimension(), 0.5)), step_size),
      odds_(space, centre, std::max(0.0, 1 - step_size / kWideStep)),
      leader_(centre),
      surrogate_(space) {
  keep_integers_moving();
}

Eigen::VectorXd CmaRun::coordinates_of(const Point& point, const Eigen::VectorXd& near) const {
  return fractions_of(space_, point).binaryExpr(near, [](double fraction, double coordinate) {
    return kFractions.coordinate_of(fraction, coordinate);
  });
}

// A point that was not sampled may pull the distribution no farther than a sample could.
Eigen::VectorXd CmaRun::normal_for_foreign(const Point& point) const {
  const Eigen::VectorXd normal = distribution_.normal_of(coordinates_of(point, distribution_.mean()));
  const auto n = static_cast<double>(dimension());
  return normal * std::min(1.0, (std::sqrt(n) + 2 * n / (n + 2)) / normal.norm());
}

Point CmaRun::sample(Random& random) {
  auto normal = normals_.col(std::ssize(proposed_));
  if (proposed_.empty() && guess_) {
    normal = normal_for_foreign(*guess_);
    return proposed_.emplace_back(*guess_);
  }
  for (double& value : normal) value = standard_normal(random);
  const Eigen::VectorXd coordinates = distribution_.sample(normal);
  const bool reorders = !space_.orders().empty() && random.chance(kReorderedShare);
  Point& point = proposed_.emplace_back(
      reorders ? vary(space_, Operator::kShift, {leader_, leader_, leader_}, random) : leader_);
  for (Eigen::Index index = 0; index < dimension(); ++index) {
    const NumberAxis& axis = space_.numbers()[index];
    point[axis.at] = axis.value_at(kFractions.value_at(coordinates[index]));
  }
  odds_.draw(point, random);
  return point;
}

void CmaRun::learn(const Candidate& candidate, const Standing& record) {
  if (candidate.point != proposed_[returned_.size()])
    normals_.col(std::ssize(returned_)) = normal_for_foreign(candidate.point);
  returned_.push_back(candidate);
  if (std::ssize(returned_) == normals_.cols()) update(record);
}

void CmaRun::update(const Standing& record) {
  lagrangian_.scale_to(returned_);
  const std::vector<double> merits = lagrangian_.merits(returned_);
  const std::vector<int> ranking = ranking_by(merits);
  // If all samples have failed, their ranking says nothing.
  is_over_ = merits[ranking.front()] == kWorst ||
             has_stalled(merits[ranking.front()], merits[ranking[ranking.size() / 2]], record);
  distribution_.update(normals_, ranking);
  is_over_ = is_over_ || distribution_.is_degenerate();
  if (is_over_) return;
  keep_integers_moving();
  leader_ = returned_[ranking.front()].point;
  odds_.update(returned_, ranking);
  lagrangian_.adapt(returned_, ranking);
  consult_surrogate(ranking, record);
  proposed_.clear();
  returned_.clear();
}

// A deviation far below an integer's step would freeze it. With this floor, a few samples of each update
// change one.
void CmaRun::keep_integers_moving() {
  const auto integers =
      static_cast<double>(std::ranges::count(space_.numbers(), true, &NumberAxis::is_integer));
  if (integers == 0) return;
  // The largest of m normal numbers is about sqrt(2 ln m), and it must reach half a step.
  const double steps = 0.5 / std::sqrt(2 * std::log(2 * integers + 2));
  Eigen::VectorXd least(dimension());
  for (Eigen::Index index = 0; index < dimension(); ++index) {
    const NumberAxis& axis = space_.numbers()[index];
    least[index] = steps * axis.step_at(axis.value_at(kFractions.value_at(distribution_.mean()[index])));
  }
  distribution_.widen_to(least);
}

void CmaRun::consult_surrogate(std::span<const int> ranking, const Standing& record) {
  if (guess_) {
    const std::span<const int> leaders = ranking.first(1 + ranking.size() / 4);
    surrogate_.rate_guess(std::ranges::count(leaders, 0) > 0 || returned_.front().standing == record);
  }
  surrogate_.remember(returned_);
  guess_ = surrogate_.guess(distribution_, lagrangian_);
}

bool CmaRun::has_stalled(double best, double median, const Standing& record) {
  // The updates in which a distribution can change its shape, after Hansen.
  const auto window = static_cast<int>(10 + 30 * dimension() / normals_.cols());
  stalled_updates_ = median < best_median_ ? 0 : stalled_updates_ + 1;
  best_median_ = std::min(best_median_, median);
  recent_bests_.push_back(best);
  if (std::ssize(recent_bests_) <= window) return false;
  recent_bests_.pop_front();
  const auto [lowest, highest] = std::ranges::minmax(recent_bests_);
  const double range = highest - lowest;
  return range <= kConvergedRange * std::abs(lowest) || stalled_updates_ > kMinStalledUpdates + 3 * window ||
         (record.is_feasible() && lowest - record.value > kHopelessRanges * range);
}

}  // namespace Atoll::custom
