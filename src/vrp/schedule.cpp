#include "vrp/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "vrp/partition.hpp"
#include "vrp/trials.hpp"

namespace Atoll::vrp {
namespace {

// Iterations a second, roughly.
constexpr double kThreadSpeed = 300'000;
constexpr double kWarpSpeed = 50'000;

// Without a budget.
constexpr double kSecondsPerCustomer = 0.02;
constexpr double kFewCustomers = 50;  // below which the effort falls faster
constexpr double kMaxSeconds = 300;

constexpr double kUsualGenerations = 50;
// Beside so many, tabulating a region's legs is brief. Shorter trials that compete would also quench the
// search.
constexpr double kMinIterations = 1000;
constexpr double kMinIterationsPerCustomer = 20;
constexpr double kMaxIterations = 4000;

// A region of a member gets this many trials on a GPU for each region that the member has. So small instances
// get many members, and large ones many trials of one.
constexpr int kTrialsPerRegionPair = 4;
constexpr int kMaxMembersPerCustomer = 4;

// A search that has this many iterations for each customer starts at a temperature of one mean leg.
constexpr double kEffortOfUnitTemperature = 700;
constexpr double kMinTemperature = 0.02;
constexpr double kMaxTemperature = 2.2;

}  // namespace

void resolve_schedule(const Prepared& prepared, const Solution& first, const Context& context,
                      Options& options) {
  const bool on_gpu = context.placement.on_gpu();
  const int concurrent = concurrent_trials(context, prepared.model().is_timed);
  const double customers = prepared.customers();
  const double regions = usual_regions(first);
  const double usual_seconds =
      std::min(kSecondsPerCustomer * customers * std::min(customers / kFewCustomers, 1.0), kMaxSeconds);
  const double speed = on_gpu ? kWarpSpeed : kThreadSpeed;
  const double iterations_of_a_worker = speed * options.stop.seconds.value_or(usual_seconds);

  const int trials = resolve(options.trials, std::min<int>(concurrent, kTrialsBounds.max));
  const double fitting = on_gpu ? trials / (kTrialsPerRegionPair * regions * regions) : trials / regions;
  const int members =
      resolve(options.members,
              std::clamp(fitting, 1.0, std::min(kMaxMembersPerCustomer * customers, kMembersBounds.max)));
  const double waves = std::ceil(std::max<double>(members * regions, trials) / concurrent);
  const double least = std::min(kMinIterations, kMinIterationsPerCustomer * customers);
  const int iterations =
      resolve(options.iterations,
              std::clamp(iterations_of_a_worker / waves / kUsualGenerations, least, kMaxIterations));

  constexpr double kMinGenerations = 20;
  double generations = iterations_of_a_worker / waves / iterations;
  if (!options.stop.seconds || options.stop.generations || options.cooling) {
    const double wanted = options.stop.generations ? static_cast<double>(*options.stop.generations)
                                                   : std::max(generations, kMinGenerations);
    generations = resolve(options.cooling, std::clamp(wanted, kCoolingBounds.min, kCoolingBounds.max));
  }

  // Trials of one region compete, which is worth less than making one longer.
  const double rivals = std::max(trials / (members * regions), 1.0);
  const double effort = generations * iterations * regions * std::sqrt(rivals) / customers;
  resolve(options.temperature,
          std::clamp(std::sqrt(effort / kEffortOfUnitTemperature), kMinTemperature, kMaxTemperature));
}

}  // namespace Atoll::vrp
