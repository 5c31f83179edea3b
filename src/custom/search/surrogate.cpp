#include "custom/search/surrogate.hpp"

#include "custom/search/model_minimum.hpp"

namespace Atoll::custom {
namespace {

// The minimum is sought within this many times the length of a usual sample.
constexpr double kModelReach = 6;
constexpr int kMaxModelPause = 16;

bool differs_in_numbers_only(const Space& space, Point one, const Point& other) {
  for (const NumberAxis& axis : space.numbers()) one[axis.at] = other[axis.at];
  return one == other;
}

// That each fraction lies from 0 to 1, for steps from `origin` in the distribution's normal coordinates.
void add_bounds(std::vector<Quadratic>& constraints, const CmaDistribution& distribution,
                const Eigen::VectorXd& origin) {
  const Eigen::MatrixXd rates = distribution.transform();
  for (Eigen::Index index = 0; index < origin.size(); ++index) {
    constraints.push_back({-origin[index], -rates.row(index), {}});
    constraints.push_back({origin[index] - 1, rates.row(index), {}});
  }
}

}  // namespace

Eigen::VectorXd fractions_of(const Space& space, const Point& point) {
  Eigen::VectorXd fractions(space.numbers().size());
  std::ranges::transform(space.numbers(), fractions.begin(),
                         [&](const NumberAxis& axis) { return axis.fraction_of(point[axis.at]); });
  return fractions;
}

void Surrogate::remember(std::span<const Candidate> samples) {
  const std::size_t capacity = samples_for_model(std::ssize(space_.numbers()));
  if (capacity == 0) return;
  std::ranges::copy_if(samples, std::back_inserter(recent_),
                       [](const Candidate& one) { return !one.values.empty(); });
  while (recent_.size() > std::max(capacity, samples.size())) recent_.pop_front();
}

void Surrogate::rate_guess(bool was_good) {
  updates_to_guess_ = pause_ = was_good ? 0 : std::min(2 * pause_ + 1, kMaxModelPause);
}

std::optional<Point> Surrogate::guess(const CmaDistribution& distribution, Lagrangian& lagrangian) {
  if (recent_.empty() || updates_to_guess_-- > 0) return std::nullopt;
  std::vector<int> ranking = ranking_by(lagrangian.merits(recent_));
  Point point = recent_[ranking.front()].point;
  std::erase_if(ranking,
                [&](int sample) { return !differs_in_numbers_only(space_, recent_[sample].point, point); });

  const Eigen::VectorXd origin = fractions_of(space_, point);
  const Eigen::VectorXd origin_normal = distribution.normal_of(origin);
  Eigen::MatrixXd points(std::ssize(ranking), origin.size());
  Eigen::MatrixXd values(points.rows(), std::ssize(recent_.front().values));
  for (Eigen::Index rank = 0; rank < points.rows(); ++rank) {
    const Candidate& sample = recent_[ranking[rank]];
    points.row(rank) = distribution.normal_of(fractions_of(space_, sample.point)) - origin_normal;
    values.row(rank) = Eigen::RowVectorXd::Map(sample.values.data(), values.cols());
  }
  std::vector<Quadratic> models = fit_quadratics(points, values);
  if (models.empty()) return std::nullopt;
  add_bounds(models, distribution, origin);
  const ModelMinimum minimum = minimum_of(models.front(), std::span(models).subspan(1),
                                          kModelReach * std::sqrt(static_cast<double>(origin.size())));
  if (!minimum.point.allFinite()) return std::nullopt;
  if (minimum.is_within_reach)
    lagrangian.move_towards(std::span(minimum.multipliers.data(), values.cols() - 1));

  const Eigen::VectorXd fractions = origin + distribution.transform() * minimum.point;
  for (Eigen::Index index = 0; index < origin.size(); ++index)
    point[space_.numbers()[index].at] = space_.numbers()[index].value_at(fractions[index]);
  return point;
}

}  // namespace Atoll::custom
