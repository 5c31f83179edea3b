// How large an EAX population should be, and may be.
#pragma once

#include <optional>
#include <string>

#include "cluster/placement.hpp"

namespace Atoll::tsp {

struct EaxSize {
  int population = 0;
  int children = 0;
  double adoption = 0;
};

class Sizing {
 public:
  // Collective. `cities` are the graph's: twice the instance's where distances are one-way.
  Sizing(Communicator& communicator, const Placement& placement, int cities, int islands);

  // Given seconds, the run is sized to converge within them, as far as a model of its cost can tell.
  EaxSize automatic(std::optional<double> seconds) const;

  // The population that more time would not raise.
  int full_population(bool has_budget) const;
  // Of the whole job, with GPUs counted as the cores that they are worth.
  double cores() const { return cores_; }

  // For a population that the user has fixed, so that the CPU and a GPU find the same tour.
  int children_on_any_device() const;

  // The memory that each worker needs and has, on its GPU or else on its host.
  double bytes_needed(int population) const;
  double bytes_available() const;
  // Says how much is needed and how much there is, if so many bytes do not fit.
  std::optional<std::string> shortage_for(double bytes) const;

  // GPU workers beyond this many only wait: a generation takes as long as its slowest pair.
  static int useful_gpus(int population);

 private:
  int children_for(int cities_per_child) const;
  double individuals_within(double seconds) const;

  const Placement& placement_;
  int cities_;
  int islands_;
  double cores_ = 0;
};

}  // namespace Atoll::tsp
