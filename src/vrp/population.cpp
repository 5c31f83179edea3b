#include "vrp/population.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "vrp/cooling.hpp"
#include "vrp/crossover.hpp"

namespace Atoll::vrp {
namespace {

// Each trial of a member that breeds falls from this one to the final one.
constexpr float kBreedingTemperature = 0.3F;
// The search opens cool for this share, so that a run which is stopped while it is hot has good routes.
constexpr double kOpeningShare = 0.02;
constexpr double kOpeningTemperature = 0.15;
// From this share of the annealing on, a trial gives its best state and not its last.
constexpr double kPolishFrom = 0.95;
// Until this share of it, the objective `vehicles` tries to do with one fewer.
constexpr double kFewerVehiclesUntil = 0.6;
// Of each region, in each generation.
constexpr double kChanceToDissolve = 0.12;

// While they are hot, the members' costs say little about what will become of them. After that, one in so
// many gives way at the end of each stage.
constexpr int kStages = 20;
constexpr int kFirstStageOfSelection = 9;
constexpr int kMembersPerCopy = 5;

int stage_of(const Plan& plan) { return static_cast<int>(plan.progress * kStages); }

std::size_t surplus_customers(const Solution& solution, int fleet) {
  std::size_t customers = 0;
  for (const int route : solution.surplus_routes(fleet)) customers += solution.routes[route].size();
  return customers;
}

}  // namespace

Population::Population(const Prepared& prepared, const VrpOptions& options, std::uint64_t seed,
                       Solution first)
    : prepared_(prepared),
      options_(options),
      seed_(seed),
      best_(std::move(first)),
      members_(options.members.value(), best_) {}

Standing Population::standing(const Solution& solution) const {
  const int fleet = options_.objective == Objective::kVehicles ? 0 : prepared_.vehicles();
  return {std::max(solution.vehicles() - fleet, 0), solution.cost};
}

const Solution& Population::leader() const {
  return *std::ranges::min_element(members_, {}, [&](const Solution& member) { return standing(member); });
}

double Population::annealed_at(double progress) const { return progress / (1 - options_.breeding.value()); }

Plan Population::plan(std::int64_t generation, double progress) const {
  const double annealed = annealed_at(progress);
  Plan plan{.random_key = {seed_, 0, generation},
            .progress = progress,
            .cutting = {prepared_.vehicles(), options_.trials.value() / size(), kChanceToDissolve},
            .annealing = {.rounds = options_.rounds.value(),
                          .width = options_.width.value(),
                          .keeps_best = annealed >= kPolishFrom}};
  if (options_.objective == Objective::kVehicles) {
    plan.cutting.fleet = std::clamp(best_.vehicles() - (annealed < kFewerVehiclesUntil ? 1 : 0),
                                    prepared_.fewest_vehicles(), prepared_.vehicles());
  }

  Annealing& annealing = plan.annealing;
  if (annealed > 1) {
    annealing.temperature = kBreedingTemperature;
    annealing.cooling =
        static_cast<float>(power(kFinalTemperature / kBreedingTemperature, 1.0 / annealing.rounds));
    plan.donor_offset = 1 + Random(plan.random_key, 0, Purpose::kPairing).below(size() - 1);
    return plan;
  }
  const double temperature = cooled(options_.temperature.value(), annealed);
  annealing.temperature =
      static_cast<float>(progress < kOpeningShare ? std::min(temperature, kOpeningTemperature) : temperature);
  if (annealing.keeps_best) plan.cutting.chance_to_dissolve = 0;
  return plan;
}

Assignment Population::assignment(int member, const Plan& plan) {
  Assignment assignment{&prepared_, &members_[member], member, plan};
  if (const int donor = (member + plan.donor_offset) % size(); donor != member)
    assignment.plan.cutting.donor = &members_[donor];
  return assignment;
}

void Population::keep_best(const Solution& leader) {
  const int fleet = options_.objective == Objective::kVehicles ? 0 : prepared_.vehicles();
  best_ = standing(leader) < standing(best_) ? cross(prepared_, leader, best_, fleet)
                                             : cross(prepared_, best_, leader, fleet);
}

bool Population::ends_stage(const Plan& plan) const { return stage_of(plan) != stage_; }

void Population::select(const Plan& plan) {
  stage_ = stage_of(plan);
  for (Solution& member : members_) {
    if (standing(member).excess > standing(best_).excess) member = best_;
  }
  std::vector<std::tuple<std::size_t, Cost, int>> ranking;
  for (const Solution& member : members_)
    ranking.emplace_back(surplus_customers(member, plan.cutting.fleet), member.cost, ranking.size());
  std::ranges::sort(ranking);
  const auto ranked = [&](int rank) -> Solution& { return members_[std::get<int>(ranking[rank])]; };
  if (stage_ >= kFirstStageOfSelection) {
    for (int rank = 0; rank < (size() + 1) / kMembersPerCopy; ++rank)
      ranked(size() - 1 - rank) = ranked(rank);
  }
  // The last stages improve the best that has been found.
  if (stage_ >= kStages - 2) ranked(size() - 1) = best_;
}

void Population::save(ByteWriter& writer) const {
  writer.put(stage_).put_array(to_bytes(best_.routes));
  for (const Solution& member : members_) writer.put_array(to_bytes(member.routes));
}

void Population::load(ByteReader& reader) {
  stage_ = reader.get<int>();
  best_ = checked_solution(reader.get_view(), prepared_);
  for (Solution& member : members_) member = checked_solution(reader.get_view(), prepared_);
}

}  // namespace Atoll::vrp
