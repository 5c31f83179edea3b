#include "tsp/regions/pass_costs.hpp"

#include <algorithm>

#include "engine/tasks/worker_threads.hpp"
#include "tsp/batch/run_pools.hpp"
#include "tsp/regions/first_order.hpp"

namespace Atoll::tsp {
namespace {

// Seconds on one core. The first four are for each city.
constexpr double kFirstTourSeconds = 4e-6;
constexpr double kCandidateSeconds = 3e-6;
constexpr double kDescentSeconds = 2e-6;
constexpr double kAscentSeconds = 40e-6;
constexpr double kKickSeconds = 110e-6;
constexpr double kAscentSecondsPerMatrixEntry = 0.2e-6;

// The share of a measurement's weight that is left after the next.
constexpr double kRetainedWeight = 0.5;
// Shorter passes mostly measure their set-up.
constexpr double kMinTimedSeconds = 0.005;
// Local search stands in for EAX until that has been timed, but fixed edges can make it far cheaper.
constexpr double kMinAssumedSlowdown = 0.7;
// Regions vary in size, and one of the largest must still fit.
constexpr double kLargestRegion = 1.5;

}  // namespace

void PassCosts::Slowdown::record(double measured, double modelled) {
  if (modelled < kMinTimedSeconds) return;
  measured_ = kRetainedWeight * measured_ + measured;
  modelled_ = kRetainedWeight * modelled_ + modelled;
}

PassCosts::PassCosts(Communicator& communicator, const Placement& placement, const TourSpec& spec)
    : placement_(placement),
      cities_(spec.instance().size),
      is_matrix_(spec.metric().norm == Norm::kMatrix),
      is_directed_(spec.directed()),
      sizing_(communicator, placement, cities_, is_directed_) {}

void PassCosts::record_first_tour(double seconds) {
  if (!is_matrix_)
    local_search_.record(seconds, seconds_on_threads(cities_, kFirstCellCities, kFirstTourSeconds));
}

void PassCosts::record_pass(const Pass& pass, double fraction_solved, double seconds) {
  if (!pass.done.empty()) return;
  if (pass.solver != PassSolver::kEax) {
    local_search_.record(seconds, modelled_seconds(pass));
    has_penalties_ |= pass.solver == PassSolver::kPenalisedLinKernighan;
  } else if (pass.coarseness == 1) {
    eax_.record(seconds, fraction_solved * modelled_seconds(pass));
  }
}

double PassCosts::seconds_for(const Pass& pass) const {
  if (pass.solver != PassSolver::kEax) return modelled_seconds(pass) * local_search_.value();
  if (has_timed_eax() || evolves_on_gpu()) return modelled_seconds(pass) * eax_.value();
  return modelled_seconds(pass) * std::max(local_search_.value(), kMinAssumedSlowdown);
}

double PassCosts::modelled_seconds(const Pass& pass) const {
  const int cities = std::max(1, cities_ / pass.coarseness);
  const int region_cities = pass.is_whole() ? cities : std::min(pass.cities, cities);

  if (pass.solver != PassSolver::kEax) {
    const double search =
        pass.effort > 0 ? kKickSeconds * pass.effort / Pass::kCitiesPerEffort : kDescentSeconds;
    if (!pass.is_whole()) return seconds_on_threads(cities, region_cities, kCandidateSeconds + search);
    const bool ascends = pass.solver == PassSolver::kPenalisedLinKernighan && !has_penalties_;
    const double ascent = kAscentSeconds * (is_directed_ ? kOneWayTimeFactor : 1) +
                          (is_matrix_ ? kAscentSecondsPerMatrixEntry * cities : 0);
    return cities * (search + (ascends ? ascent : 0));
  }
  if (!evolves_on_gpu() && !pass.is_whole())
    return seconds_on_threads(cities, region_cities,
                              sizing_.core_seconds_per_city(region_cities, pass.effort));
  const double candidates = evolves_on_gpu() ? 2 * kCandidateSeconds * cities / placement_.total_threads : 0;
  return candidates + sizing_.seconds_for(cities, region_cities, pass.effort);
}

double PassCosts::seconds_on_threads(int cities, int region_cities, double seconds_per_city) const {
  const int regions = std::max(1, (cities + region_cities / 2) / region_cities);
  return seconds_per_city * cities / regions * divide_up(regions, placement_.total_threads);
}

int PassCosts::affordable_effort(Pass pass, double seconds) const {
  int affordable = 0;
  for (int step = Pass::kMaxEffort / 2; step > 0; step /= 2) {
    pass.effort = affordable + step;
    if (fits_in_memory(pass) && seconds_for(pass) <= seconds) affordable = pass.effort;
  }
  return affordable;
}

bool PassCosts::fits_in_memory(const Pass& pass) const {
  if (pass.solver != PassSolver::kEax) return true;
  return pass.is_whole() ? sizing_.fits_in_memory(pass.effort)
                         : bytes_needed(pass) <= kPoolShareOfMemory * bytes_available(placement_);
}

double PassCosts::bytes_needed(const Pass& pass) const {
  if (pass.is_whole()) return sizing_.bytes_needed(pass.effort);
  const auto largest = static_cast<int>(std::min<double>(kLargestRegion * pass.cities, cities_));
  const int at_once =
      std::min(evolves_on_gpu() ? kWorkersPerGpu : placement_.threads, divide_up(cities_, pass.cities));
  return pooled_run_bytes(largest, pass.effort) * at_once;
}

std::optional<std::string> PassCosts::obstacle_to(const Pass& pass) const {
  if (is_matrix_ && !pass.is_whole()) return "a matrix has no regions; write `all` for the cities";
  if (pass.solver != PassSolver::kEax) return std::nullopt;
  const std::optional<std::string> shortage =
      memory_shortage(bytes_needed(pass), bytes_available(placement_), placement_);
  return shortage ? std::optional("it " + *shortage + "; lower its population") : std::nullopt;
}

int PassCosts::workers_for(PassSolver solver) const {
  return solver == PassSolver::kEax && evolves_on_gpu() ? placement_.total_workers : placement_.total_threads;
}

}  // namespace Atoll::tsp
