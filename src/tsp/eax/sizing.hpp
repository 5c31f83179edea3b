// What EAX takes in time and in memory, and so how large a population should be, and may be. Single runs,
// passes and batches all size theirs here.
#pragma once

#include <optional>
#include <string>

#include "cluster/placement.hpp"

namespace Atoll::tsp {

inline constexpr double kUsualAdoption = 0.3;

// The most children that a pair tries. That is about one for each AB-cycle of two initial tours, since all
// cycles are traced anyway.
int children_for(int graph_cities);

// The memory of one run in a pool.
double pooled_run_bytes(int graph_cities, int population);

// What each worker has, on its GPU or else on its host.
double bytes_available(const Placement& placement);

// Whether any of its GPUs ends kernels that run for seconds.
bool has_watchdog(const Placement& placement);

// A warp takes about half a second to make a first tour of so many cities. Under a watchdog, the host makes
// longer ones.
inline constexpr int kMaxCitiesInOneLaunch = 25'000;
// Says how much is needed and how much there is, if so many bytes do not fit.
std::optional<std::string> memory_shortage(double needed, double available, const Placement& placement);

struct EaxSize {
  int population = 0;
  double adoption = 0;
};

// For an instance on this job's hardware.
class Sizing {
 public:
  // Collective. The placement must outlive this object.
  Sizing(Communicator& communicator, const Placement& placement, int cities, bool one_way, int islands = 1);

  // Given seconds, the run is sized to converge within them, as far as the model can tell.
  EaxSize automatic(std::optional<double> seconds) const;
  // Ties hide a lattice's last gains, so a GPU without a budget takes twice the individuals at half the pace.
  EaxSize for_lattice(std::optional<double> seconds) const;
  // The population that more time would not raise.
  int full_population(bool has_budget) const;

  // Until runs of `run_cities` each have converged: on one core for each city, and on the whole job for
  // `cities` in all. Without GPUs, the second is for one run that all threads share.
  double core_seconds_per_city(int run_cities, int population) const;
  double seconds_for(int cities, int run_cities, int population) const;
  // Whether a population on the whole tour leaves enough memory for all else.
  bool fits_in_memory(int population) const;

  // Of each worker, for a population on the whole tour.
  double bytes_needed(int population) const;
  int graph_cities() const { return one_way_ ? 2 * cities_ : cities_; }

  // GPU workers beyond this many only wait: a generation takes as long as its slowest pair.
  static int useful_gpus(int population);

 private:
  int effective_population(int population) const;

  const Placement& placement_;
  int cities_;
  bool one_way_;
  int islands_;
  int multiprocessors_;  // of the largest GPU, or 0
  double cores_;         // of the whole job, with GPUs counted as the cores that they are worth
};

// One-way distances double the graph's cities, and leave the first tours without 2-opt.
inline constexpr double kOneWayTimeFactor = 7;

}  // namespace Atoll::tsp
