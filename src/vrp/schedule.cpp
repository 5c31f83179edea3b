#include "vrp/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "vrp/groups.hpp"

namespace Atoll::vrp {
namespace {

// Moves a second, roughly. They only size the search: with a budget, the clock paces it.
constexpr double kThreadSpeed = 500'000;
constexpr double kWarpSpeed = 30'000;

// Without a budget.
constexpr double kSecondsPerCustomer = 0.02;
constexpr double kMaxSeconds = 300;
constexpr double kBatchMovesPerCustomer = 11'000;
constexpr double kMaxBatchMoves = 1e8;
constexpr double kFewCustomers = 50;  // below which the effort falls faster

// A member's depth is its moves for each customer. Beyond an ample one, which grows with the square of the
// customers, more members and more breeding gain more than deeper annealing does.
constexpr double kAmpleDepthOfAHundred = 300;
constexpr double kMinBreeding = 0.3;
constexpr double kMaxBreeding = 0.6;
constexpr int kMinBreedingMembers = 4;
constexpr int kMaxMembersForDepth = 32;

// The moves of a trial, for each customer of its region. Fewer would not mend a graft, and in a brief search
// the regions must change more often.
constexpr double kUsualTrialDepth = 30;
constexpr double kRoundsForOverloads = 400;  // in fewer, their price cannot adapt
constexpr double kMaxTrialDepth = 100;
constexpr double kMinTrialDepth = 4;
constexpr double kMinGenerations = 20;
constexpr double kAmpleGenerations = 300;

// An annealing of this depth starts at a temperature of one mean leg. Long routes change their course only
// when they are hotter.
constexpr double kDepthOfUnitTemperature = 600;
constexpr double kMinTemperature = 0.02;
constexpr double kMaxTemperature = 1.8;
constexpr double kMaxTemperatureOfLongRoutes = 2.2;

class Sizing {
 public:
  Sizing(const Prepared& prepared, const Solution& first)
      : customers_(prepared.customers()), has_long_routes_(has_long_routes(first)) {
    // A group that is a little too large for a region is better than two small ones.
    constexpr double kUsualCrowding = 1.12;
    regions_ = static_cast<int>(std::ceil(usual_groups(first) / kUsualCrowding));
  }

  int regions() const { return regions_; }
  // The customers, for the effort without a budget.
  double weight() const { return customers_ * std::min(customers_ / kFewCustomers, 1.0); }

  // That have an ample depth, and the rest of the moves for breeding.
  int members_for(double moves) const {
    const double members = (1 - kMaxBreeding) * moves / customers_ / ample_depth();
    if (has_long_routes_ || members < kMinBreedingMembers) return 1;
    return static_cast<int>(std::min<double>(members, kMaxMembersForDepth));
  }

  // The members, the trials and the width must be resolved. `moves` are those of the whole search.
  void resolve_rest(double moves, const StopConditions& stop, VrpOptions& options) const {
    const int members = options.members.value();
    const double trials = std::max<double>(options.trials.value(), 1.0 * members * regions_);
    const double width = options.width.value();
    const double size = std::min<double>(customers_, kMaxPositions);
    const double whole_depth = moves / trials / size;
    const double usual_depth =
        std::max({kUsualTrialDepth, kRoundsForOverloads * width / size, whole_depth / kAmpleGenerations});
    const double trial_depth =
        std::clamp(std::min(usual_depth, whole_depth / kMinGenerations), kMinTrialDepth, kMaxTrialDepth);
    const int rounds =
        resolve(options.rounds, std::clamp(trial_depth * size / width, 1.0, kRoundsBounds.max));

    double generations = moves / (trials * rounds * width);
    if (!stop.seconds || stop.generations || options.cooling) {
      const double wanted =
          stop.generations ? static_cast<double>(*stop.generations) : std::max(generations, kMinGenerations);
      generations = resolve(options.cooling, std::clamp(wanted, kCoolingBounds.min, kCoolingBounds.max));
    }

    // Trials of one region compete, which is worth less than making one longer.
    const double rivals = trials / members / regions_;
    const double depth = generations * rounds * width * regions_ * std::sqrt(rivals) / customers_;
    const bool breeds = !has_long_routes_ && members >= kMinBreedingMembers;
    resolve(options.breeding, breeds ? std::clamp(1 - ample_depth() / depth, kMinBreeding, kMaxBreeding) : 0);
    resolve(options.temperature,
            std::clamp(std::sqrt(depth / kDepthOfUnitTemperature), kMinTemperature,
                       has_long_routes_ ? kMaxTemperatureOfLongRoutes : kMaxTemperature));
  }

 private:
  double ample_depth() const {
    const double hundreds = std::max(customers_ / 100, 1.0);
    return kAmpleDepthOfAHundred * hundreds * hundreds;
  }

  double customers_;
  bool has_long_routes_;
  int regions_;
};

// That run at once.
int widest_trials(int concurrent_moves) { return std::max(concurrent_moves / kMaxWidth, 1); }

// The greatest at which a GPU runs a trial for every region at once.
int width_for(int regions, int concurrent_moves) {
  return std::max(kMaxWidth / divide_up(regions, widest_trials(concurrent_moves)), 1);
}

}  // namespace

void resolve_schedule(const Prepared& prepared, const Solution& first, const Hardware& hardware,
                      const StopConditions& stop, VrpOptions& options) {
  const Sizing sizing(prepared, first);
  const int regions = sizing.regions();
  const int concurrent = hardware.concurrent_moves;
  const double seconds = stop.seconds.value_or(std::min(kSecondsPerCustomer * sizing.weight(), kMaxSeconds));
  const double moves = seconds * concurrent * (hardware.is_gpu ? kWarpSpeed : kThreadSpeed);

  // A GPU is filled with members, whose few spare trials are rivals.
  const int width = resolve(options.width, hardware.is_gpu ? width_for(regions, concurrent) : 1);
  const int at_once = hardware.is_gpu ? widest_trials(concurrent) * (kMaxWidth / width) : concurrent;
  const int wanted =
      std::max(options.trials.value_or(at_once) / regions, hardware.is_gpu ? 1 : sizing.members_for(moves));
  const std::int64_t members = resolve(options.members, std::min<double>(wanted, kMembersBounds.max));
  const std::int64_t trials = hardware.is_gpu ? at_once : round_up<std::int64_t>(members * regions, at_once);
  resolve(options.trials, std::min<std::int64_t>(trials, kTrialsBounds.max));
  sizing.resolve_rest(moves, stop, options);
}

void resolve_batch_schedule(const Prepared& prepared, const Solution& first, const StopConditions& stop,
                            VrpOptions& options) {
  // So that a chunk of instances fills a GPU, while a CPU wastes few moves.
  constexpr double kMaxBatchWidth = 8;
  constexpr double kCustomersPerWarp = 3;
  const Sizing sizing(prepared, first);
  const double moves = std::min(kBatchMovesPerCustomer * sizing.weight(), kMaxBatchMoves);
  const double trials = 1.0 * sizing.regions() * resolve(options.members, sizing.members_for(moves));
  resolve(options.trials, std::min(trials, kTrialsBounds.max));
  resolve(options.width,
          std::clamp(std::round(prepared.customers() / kCustomersPerWarp / trials), 1.0, kMaxBatchWidth));
  StopConditions of_instance;
  of_instance.generations = stop.generations;
  sizing.resolve_rest(moves, of_instance, options);
}

}  // namespace Atoll::vrp
