// One island of CMA-ES: its samples, its best point, and its restarts.
//
// Restarts alternate, as in BIPOP-CMA-ES. A global one begins anywhere, with twice the samples of the last in
// each update; it takes several generations to gather them, so all generations cost the same. A local one
// begins at the best point, with a smaller step.
#pragma once

#include <span>
#include <vector>

#include "engine/evolution/cma_distribution.hpp"
#include "engine/evolution/cma_es.hpp"
#include "kernels/common/random.hpp"

namespace Atoll {

struct ScoredPoint {
  Cost cost = std::numeric_limits<Cost>::max();
  std::vector<double> values;

  Individual as_individual() const { return {cost, to_bytes(values)}; }
};

class CmaIsland {
 public:
  // The problem must outlive it. `size` is the number of samples in a generation.
  CmaIsland(const CmaProblem& problem, int size, const RandomKey& random_key);

  // A generation is sample() for each member, on any threads, and then adapt() to the points and their costs.
  void sample(const RandomKey& random_key, int member, double* point);
  void adapt(const RandomKey& random_key, std::span<const double> points, std::span<const Cost> costs);

  // Keeps the point if it is the best so far.
  void offer(std::span<const double> point, Cost cost);
  const ScoredPoint& best() const { return best_; }
  // The point at the distribution's mean.
  std::vector<double> centre() const;
  SearchStatus statistics() const;

  void save(ByteWriter& writer) const;
  // Throws RunError for an island of another problem.
  void load(ByteReader& reader);

 private:
  // Checkpoints store it as it lies in memory.
  struct Counters {
    std::int64_t restarts = 0;
    std::int64_t stalled_updates = 0;
    Cost median_at_progress = std::numeric_limits<Cost>::max();
    double mean_cost = 0;  // of the latest generation's valid points
  };

  Eigen::Index dimension() const { return std::ssize(problem_.bounds); }
  Eigen::VectorXd coordinates_of(std::span<const double> point) const;
  Eigen::VectorXd random_coordinates(const RandomKey& random_key) const;
  void write_point(const Eigen::VectorXd& coordinates, double* point) const;

  int samples_per_update() const;
  void update(const RandomKey& random_key);
  bool has_stagnated(Cost median);
  void restart(const RandomKey& random_key);

  const CmaProblem& problem_;
  int size_;
  CmaDistribution distribution_;
  ScoredPoint best_;
  Counters counters_;
  // Of the samples since the last update. There is room in `normals_` for all that the next one needs.
  std::vector<double> normals_;
  std::vector<Cost> costs_;
};

// Reads a point, and throws RunError unless it lies within the problem's bounds.
std::vector<double> load_point(ByteReader& reader, const CmaProblem& problem);

}  // namespace Atoll
