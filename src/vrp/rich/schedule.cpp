#include "vrp/rich/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "vrp/rich/cut.hpp"
#include "vrp/schedule.hpp"

namespace Atoll::vrp::rich {
namespace {

// Moves a second, roughly. They only size the search: with a budget, the clock paces it.
constexpr double kThreadSpeed = 120'000;
constexpr double kWarpSpeed = 5'000;

// Without a budget.
constexpr double kSecondsPerStop = 0.03;
constexpr double kMaxSeconds = 300;
constexpr double kFewStops = 50;  // below which the effort falls faster

// A member's depth is its moves for each stop. Beyond an ample one, more members gain more than deeper
// annealing does.
constexpr double kAmpleDepth = 4000;
constexpr int kMaxMembersForDepth = 32;

// The moves of a trial for each visit of its region, unless that leaves too few generations.
constexpr double kUsualTrialDepth = 8;
constexpr double kMinTrialDepth = 2;
constexpr double kMinGenerations = 40;

// An annealing of this depth starts at a temperature of one mean leg.
constexpr double kDepthOfUnitTemperature = 60;
constexpr double kMinTemperature = 0.05;
constexpr double kMaxTemperature = 3;

// How many times as long as the simplest a move takes.
double effort_of(const Model& model) {
  return (model.follows_trips() ? 2 : 1) * (model.breaks > 0 ? 1.3 : 1);
}

// Of all ranks together.
GpuShape hardware_shape(const Prepared& prepared, const PartSizes& sizes, const Context& context) {
  const Placement& placement = context.placement;
  GpuShape mine{placement.threads, 1};
  if (placement.on_gpu()) {
    // Regions vary, and one that is too large for the width takes twice as long.
    constexpr double kHeadroom = 1.1;
    gpu::select(placement.gpus.front());
    mine = GpuAnnealer::shape_for(prepared.model(),
                                  {static_cast<int>(kHeadroom * sizes.visits), 0, sizes.routes, 0, 0, {}});
    mine.trials *= static_cast<int>(placement.gpus.size());
  }
  GpuShape all{0, kMaxWidth};
  for (const GpuShape& each : context.communicator.all_gather_values(mine))
    all = {all.trials + each.trials, std::min(all.width, each.width)};
  return all;
}

}  // namespace

void resolve_schedule(const Prepared& prepared, const Solution& first, const Context& context,
                      const StopConditions& stop, VrpOptions& options) {
  const PartSizes sizes = part_sizes(first);
  const GpuShape hardware = hardware_shape(prepared, sizes, context);
  const bool is_gpu = context.placement.on_gpu();
  const double stops = std::max(1.0 * sizes.parts * sizes.visits, 1.0);
  const double seconds = stop.seconds.value_or(
      std::min(kSecondsPerStop * stops * std::min(stops / kFewStops, 1.0), kMaxSeconds));
  const double moves = seconds * hardware.trials * hardware.width * (is_gpu ? kWarpSpeed : kThreadSpeed) /
                       effort_of(prepared.model());

  const int width = resolve(options.width, hardware.width);
  const double deep_members =
      is_gpu ? 1 : std::clamp<double>(moves / stops / kAmpleDepth, 1, kMaxMembersForDepth);
  const int filling_members = options.trials.value_or(hardware.trials) / sizes.parts;
  const double wanted = std::max<double>(filling_members, deep_members);
  const std::int64_t members = resolve(options.members, std::min(wanted, kMembersBounds.max));
  const std::int64_t regions = members * sizes.parts;
  const std::int64_t filling = is_gpu ? hardware.trials : round_up<std::int64_t>(regions, hardware.trials);
  const double trials =
      std::max<double>(resolve(options.trials, std::min<double>(filling, kTrialsBounds.max)), regions);

  const double visits = std::max(sizes.visits, 1);
  const double trial_depth =
      std::clamp(moves / trials / visits / kMinGenerations, kMinTrialDepth, kUsualTrialDepth);
  const int rounds =
      resolve(options.rounds, std::clamp(trial_depth * visits / width, 1.0, kRoundsBounds.max));
  double generations = moves / (trials * rounds * width);
  if (!stop.seconds || stop.generations || options.cooling) {
    const double needed =
        stop.generations ? static_cast<double>(*stop.generations) : std::max(generations, kMinGenerations);
    generations = resolve(options.cooling, std::clamp(needed, kCoolingBounds.min, kCoolingBounds.max));
  }
  const double depth = generations * rounds * width / visits;
  resolve(options.temperature,
          std::clamp(std::sqrt(depth / kDepthOfUnitTemperature), kMinTemperature, kMaxTemperature));
}

}  // namespace Atoll::vrp::rich
