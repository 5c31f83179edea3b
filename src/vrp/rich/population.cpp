#include "vrp/rich/population.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "vrp/cooling.hpp"

namespace Atoll::vrp::rich {
namespace {

// From this share of an annealing on, a trial gives its best state and not its last.
constexpr double kPolishFrom = 0.95;
// Of each region, in each generation.
constexpr double kChanceToDissolve = 0.12;

// While they are hot, the members' costs say little about what will become of them. After that, one in so
// many gives way at the end of each stage.
constexpr int kStages = 50;
constexpr int kFirstStageOfSelection = 8;
constexpr int kMembersPerCopy = 4;

// Prizes count double at first, so that routes grow which pay only once they are long. That ends at this
// share.
constexpr double kInflationUntil = 0.5;
// So much of each fixed cost is at first spread over the load. Otherwise a loosely packed fleet trades its
// efficient vehicles for larger ones, and never trades back.
constexpr double kFirstSpread = 0.8;
constexpr double kSpreadUntil = 0.7;

// The share of the search that evens out the workloads, and the temperature at which the rest starts.
constexpr double kBalancingShare = 0.85;
constexpr double kTemperatureAfterBalancing = 0.3;

// From 1 at the start to 0 at this share of the annealing.
double fading(double annealed, double until) { return std::max(1 - annealed / until, 0.0); }

// Work on the longest route is far dearer than on one that is well below it, so that a short route takes some
// over.
void squeeze(Plan& plan, double annealed, double longest, double usual_leg) {
  constexpr double kSteepness = 30;
  // The target lies below the longest by some temperatures, and at first by a share of it.
  constexpr double kTemperatures = 2;
  constexpr double kFirstShare = 0.1;
  const double left = fading(annealed, 1);
  const double depth =
      1 + kTemperatures * plan.annealing.temperature * usual_leg + kFirstShare * left * left * longest;
  plan.squeeze = static_cast<Cost>(depth);
  plan.aim.curve = kSteepness / (2 * depth);
  plan.annealing.temperature *= kSteepness / 2;
}

}  // namespace

Population::Population(const Prepared& prepared, const VrpOptions& options, std::uint64_t seed,
                       Solution first)
    : prepared_(prepared),
      options_(options),
      seed_(seed),
      best_(std::move(first)),
      members_(options.members.value(), best_) {}

Plan Population::plan(std::int64_t generation, double progress) {
  const bool is_balance = prepared_.objective() == Objective::kBalance;
  const bool is_balancing = is_balance && progress <= kBalancingShare;
  const double annealed = !is_balance    ? progress
                          : is_balancing ? progress / kBalancingShare
                                         : (progress - kBalancingShare) / (1 - kBalancingShare);
  const double first = options_.temperature.value();
  const double temperature =
      cooled(is_balance && !is_balancing ? std::min(first, kTemperatureAfterBalancing) : first, annealed);
  Plan plan{.random_key = {seed_, 0, generation},
            .progress = progress,
            .annealing = {.rounds = options_.rounds.value(),
                          .width = options_.width.value(),
                          .temperature = static_cast<float>(temperature),
                          .keeps_best = annealed >= kPolishFrom},
            .trials = options_.trials.value() / static_cast<int>(members_.size())};
  if (!is_balance && !plan.annealing.keeps_best) plan.chance_to_dissolve = kChanceToDissolve;
  plan.aim.prize_factor = static_cast<float>(1 + fading(annealed, kInflationUntil));
  if (prepared_.model().spreads_fixed_costs) plan.aim.spread = kFirstSpread * fading(annealed, kSpreadUntil);
  if (is_balancing) {
    squeeze(plan, annealed, static_cast<double>(best_.standing.aim), prepared_.usual_guide());
  } else if (is_balance) {
    plan.aim.max_workload = best_.standing.aim;
    for (Solution& member : members_) {
      if (member.standing.aim > best_.standing.aim) member = best_;
    }
  }
  return plan;
}

void Population::select(const Plan& plan) {
  std::vector<int> ranking(members_.size());
  std::iota(ranking.begin(), ranking.end(), 0);
  std::ranges::stable_sort(ranking, {}, [&](int member) { return members_[member].standing; });
  const auto ranked = [&](std::size_t rank) -> Solution& { return members_[ranking[rank]]; };
  if (ranked(0).standing < best_.standing) best_ = ranked(0);

  const auto stage = static_cast<int>(plan.progress * kStages);
  if (std::exchange(stage_, stage) == stage) return;
  const std::size_t last = members_.size() - 1;
  for (std::size_t rank = 0; stage >= kFirstStageOfSelection && rank < (last + 2) / kMembersPerCopy; ++rank)
    ranked(last - rank) = ranked(rank);
  // The last stages improve the best that has been found.
  if (stage >= kPolishFrom * kStages) ranked(last) = best_;
}

void Population::save(ByteWriter& writer) const {
  writer.put(stage_).put_array(to_bytes(best_));
  for (const Solution& member : members_) writer.put_array(to_bytes(member));
}

void Population::load(ByteReader& reader) {
  stage_ = reader.get<int>();
  best_ = solution_from(reader.get_view(), prepared_);
  for (Solution& member : members_) member = solution_from(reader.get_view(), prepared_);
}

}  // namespace Atoll::vrp::rich
