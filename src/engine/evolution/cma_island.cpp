#include "engine/evolution/cma_island.hpp"

#include <algorithm>
#include <cmath>

#include "engine/evolution/normal.hpp"
#include "engine/evolution/selection.hpp"

namespace Atoll {
namespace {

using Eigen::VectorXd;

// In coordinates, whose range is 1.
constexpr double kInitialStepSize = 0.25;
// A local restart's is smaller by up to this factor.
constexpr double kMaxStepReduction = 100;
// Global restarts stop doubling here, which bounds the memory for the samples.
constexpr int kMaxSamplesPerUpdate = 4096;
// A run has stagnated after this many updates without progress, and more where its samples are few for the
// dimension.
constexpr int kMinStalledUpdates = 12;
constexpr int kStalledSamplesPerDimension = 30;
// Differences between a checkpoint's numbers below this cannot overflow.
constexpr std::int64_t kMaxStoredNumber = std::numeric_limits<Cost>::max() / 2;

}  // namespace

CmaIsland::CmaIsland(const CmaProblem& problem, int size, const RandomKey& random_key)
    : problem_(problem),
      size_(size),
      distribution_(problem.start.empty() ? random_coordinates(random_key) : coordinates_of(problem.start),
                    kInitialStepSize),
      normals_(dimension() * samples_per_update()) {}

VectorXd CmaIsland::coordinates_of(std::span<const double> point) const {
  VectorXd coordinates(dimension());
  for (int i = 0; i < dimension(); ++i) coordinates[i] = problem_.bounds[i].coordinate_of(point[i]);
  return coordinates;
}

VectorXd CmaIsland::random_coordinates(const RandomKey& random_key) const {
  Random random(random_key, 0, Purpose::kInitial);
  VectorXd coordinates(dimension());
  for (double& coordinate : coordinates) coordinate = random.precise_unit();
  return coordinates;
}

void CmaIsland::write_point(const VectorXd& coordinates, double* point) const {
  for (int i = 0; i < dimension(); ++i) point[i] = problem_.bounds[i].value_at(coordinates[i]);
}

std::vector<double> CmaIsland::centre() const {
  std::vector<double> point(dimension());
  write_point(distribution_.mean(), point.data());
  return point;
}

void CmaIsland::sample(const RandomKey& random_key, int member, double* point) {
  Random random(random_key, member, Purpose::kBreeding);
  Eigen::Map<VectorXd> normal(&normals_[(costs_.size() + member) * dimension()], dimension());
  for (double& value : normal) value = standard_normal(random);
  write_point(distribution_.sample(normal), point);
}

void CmaIsland::offer(std::span<const double> point, Cost cost) {
  if (cost < best_.cost) best_ = {cost, {point.begin(), point.end()}};
}

void CmaIsland::adapt(const RandomKey& random_key, std::span<const double> points,
                      std::span<const Cost> costs) {
  const int member = fittest(costs, 1).front();
  offer(points.subspan(member * dimension(), dimension()), costs[member]);
  std::vector<Cost> valid(costs.begin(), costs.end());
  std::erase_if(valid, [&](Cost cost) { return cost >= problem_.invalid_cost; });
  counters_.mean_cost = valid.empty() ? static_cast<double>(best_.cost) : mean_of(valid);

  costs_.insert(costs_.end(), costs.begin(), costs.end());
  if (std::ssize(costs_) == samples_per_update()) update(random_key);
}

int CmaIsland::samples_per_update() const {
  if (counters_.restarts % 2 == 1) return size_;
  int samples = size_;
  for (std::int64_t global = 2; global <= counters_.restarts && samples <= kMaxSamplesPerUpdate / 2;
       global += 2)
    samples *= 2;
  return samples;
}

void CmaIsland::update(const RandomKey& random_key) {
  const int samples = samples_per_update();
  const std::vector<int> ranking = fittest(costs_, samples);
  if (costs_[ranking.front()] >= problem_.invalid_cost && best_.cost < problem_.invalid_cost) {
    // The ranking says nothing, but there are valid points near the best one.
    distribution_ = {coordinates_of(best_.values), distribution_.deviations().mean() / 2};
  } else {
    distribution_.update(Eigen::Map<const Eigen::MatrixXd>(normals_.data(), dimension(), samples), ranking);
  }
  if (has_stagnated(costs_[ranking[samples / 2]]) || distribution_.is_degenerate()) restart(random_key);
  costs_.clear();
  normals_.resize(dimension() * samples_per_update());
}

// The median is steadier than the best sample.
bool CmaIsland::has_stagnated(Cost median) {
  if (median + problem_.min_improvement <= counters_.median_at_progress) {
    counters_.median_at_progress = median;
    counters_.stalled_updates = 0;
    return false;
  }
  return ++counters_.stalled_updates >
         kMinStalledUpdates + kStalledSamplesPerDimension * dimension() / samples_per_update();
}

void CmaIsland::restart(const RandomKey& random_key) {
  counters_ = {.restarts = counters_.restarts + 1, .mean_cost = counters_.mean_cost};
  if (counters_.restarts % 2 == 0 || best_.cost >= problem_.invalid_cost) {
    distribution_ = {random_coordinates(random_key), kInitialStepSize};
    return;
  }
  const double reduction = std::pow(kMaxStepReduction, Random(random_key, 0, Purpose::kSampling).unit());
  distribution_ = {coordinates_of(best_.values), kInitialStepSize / reduction};
}

SearchStatus CmaIsland::statistics() const {
  const double diversity = std::min(distribution_.deviations().mean() / kInitialStepSize, 1.0);
  return {best_.cost, counters_.mean_cost, diversity, size_};
}

void CmaIsland::save(ByteWriter& writer) const {
  distribution_.save(writer);
  writer.put(counters_).put(best_.cost).put_array(best_.values).put_array(costs_);
  writer.put_array(std::span(normals_).first(costs_.size() * dimension()));
}

void CmaIsland::load(ByteReader& reader) {
  distribution_.load(reader);
  counters_ = reader.get<Counters>();
  best_ = {reader.get<Cost>(), load_point(reader, problem_)};
  costs_ = reader.get_array<Cost>();
  normals_ = reader.get_array<double>();
  const auto in_range = [](std::int64_t number) {
    return -kMaxStoredNumber < number && number < kMaxStoredNumber;
  };
  if (!in_range(counters_.restarts) || !in_range(counters_.stalled_updates) || !in_range(best_.cost) ||
      !std::ranges::all_of(costs_, in_range) || costs_.size() % size_ != 0 ||
      std::ssize(costs_) >= samples_per_update() || normals_.size() != costs_.size() * dimension()) {
    throw RunError("the checkpoint holds samples that are not of this search");
  }
  normals_.resize(dimension() * samples_per_update());
}

std::vector<double> load_point(ByteReader& reader, const CmaProblem& problem) {
  std::vector<double> point = reader.get_array<double>();
  if (!std::ranges::equal(problem.bounds, point, &Interval::contains))
    throw RunError("the checkpoint holds a point that is not of this problem");
  return point;
}

}  // namespace Atoll
