// The time and the memory that a pass takes on this job. Times come from a model of one core, scaled by how
// the passes so far have compared with it.
#pragma once

#include <optional>
#include <string>

#include "tsp/eax/sizing.hpp"
#include "tsp/regions/pass.hpp"
#include "tsp/tour_spec.hpp"

namespace Atoll::tsp {

class PassCosts {
 public:
  // Collective. The placement must outlive this object.
  PassCosts(Communicator& communicator, const Placement& placement, const TourSpec& spec);

  void record_first_tour(double seconds);
  void record_pass(const Pass& pass, double fraction_solved, double seconds);
  bool has_timed_eax() const { return eax_.is_known(); }

  double seconds_for(const Pass& pass) const;
  // The same, whatever has been timed.
  double modelled_seconds(const Pass& pass) const;
  // The greatest effort at which the pass fits in the time and in memory. It may be 0.
  int affordable_effort(Pass pass, double seconds) const;
  // Why the pass cannot be made, if it cannot.
  std::optional<std::string> obstacle_to(const Pass& pass) const;

  int cities() const { return cities_; }
  bool is_matrix() const { return is_matrix_; }
  // Those that solve regions with this solver, in the whole job.
  int workers_for(PassSolver solver) const;
  bool evolves_on_gpu() const { return placement_.on_gpu(); }
  const Sizing& sizing() const { return sizing_; }

 private:
  // Measured time over modelled time. Long passes and late ones count most.
  class Slowdown {
   public:
    void record(double measured, double modelled);
    bool is_known() const { return modelled_ > 0; }
    double value() const { return is_known() ? measured_ / modelled_ : 1; }

   private:
    double measured_ = 0;
    double modelled_ = 0;
  };

  // For work that threads take a region at a time.
  double seconds_on_threads(int cities, int region_cities, double seconds_per_city) const;
  bool fits_in_memory(const Pass& pass) const;
  double bytes_needed(const Pass& pass) const;

  const Placement& placement_;
  int cities_;
  bool is_matrix_;
  bool is_directed_;
  Sizing sizing_;
  bool has_penalties_ = false;
  Slowdown local_search_;
  Slowdown eax_;
};

}  // namespace Atoll::tsp
