#include "rank/formula/local_problem.hpp"

#include <algorithm>
#include <cmath>

namespace Atoll::rank {
namespace {

// The way between the neighbours is tried at multiples of 1 / kStepsBetweenNeighbours.
constexpr int kStepsBetweenNeighbours = 6;
// On each side of the box, as a share of the parameter's range.
constexpr double kBoxMargin = 0.05;

std::vector<double> checked_point(const Individual& answer, std::span<const Interval> bounds) {
  std::vector<double> point = from_bytes<double>(answer.genome);
  if (!std::ranges::equal(bounds, point, &Interval::contains))
    throw RunError("the checkpoint holds a point that is not of this problem");
  return point;
}

// By the scorer that chooses the search's answer.
std::vector<double> best_of(const std::vector<std::vector<double>>& points, const CmaProblem& problem) {
  std::vector<double> values;
  for (const std::vector<double>& point : points) values.insert(values.end(), point.begin(), point.end());
  std::vector<Cost> costs(points.size());
  const PointScorer scorer = problem.make_validator ? problem.make_validator() : problem.make_scorer();
  scorer(values.data(), static_cast<int>(costs.size()), costs.data());
  return points[std::ranges::min_element(costs) - costs.begin()];
}

Interval around(std::initializer_list<double> values, const Interval& whole) {
  const auto [least, most] = std::minmax(values);
  return {std::min(least, whole.at_fraction(whole.fraction_of(least) - kBoxMargin)),
          std::max(most, whole.at_fraction(whole.fraction_of(most) + kBoxMargin)), whole.is_logarithmic};
}

}  // namespace

std::vector<double> point_between(std::span<const Interval> bounds, std::span<const double> from,
                                  std::span<const double> to, double share) {
  std::vector<double> point(bounds.size());
  for (std::size_t index = 0; index < point.size(); ++index) {
    const Interval& range = bounds[index];
    point[index] =
        range.at_fraction(std::lerp(range.fraction_of(from[index]), range.fraction_of(to[index]), share));
  }
  return point;
}

CmaProblem narrowed(CmaProblem problem, const Neighbourhood& known) {
  std::vector<std::vector<double>> candidates;
  candidates.reserve(known.answers.size() + kStepsBetweenNeighbours);
  for (const Individual& answer : known.answers) candidates.push_back(checked_point(answer, problem.bounds));
  const std::vector<double> below = candidates[known.below];
  const std::vector<double> above = candidates[known.above];
  for (int step = 1; step < kStepsBetweenNeighbours; ++step)
    candidates.push_back(
        point_between(problem.bounds, below, above, static_cast<double>(step) / kStepsBetweenNeighbours));

  problem.start = best_of(candidates, problem);
  for (std::size_t index = 0; index < problem.bounds.size(); ++index)
    problem.bounds[index] = around({problem.start[index], below[index], above[index]}, problem.bounds[index]);
  return problem;
}

}  // namespace Atoll::rank
