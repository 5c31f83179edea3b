#include "vrp/task.hpp"

#include <fmt/core.h>

#include <tuple>
#include <utility>

#include "support/hash.hpp"
#include "vrp/checks.hpp"
#include "vrp/exact.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/savings.hpp"

namespace Atoll::vrp {
namespace {

// A user's route may be on time by less than the search's step, and is then split.
Routes admitted(const Routes& routes, const Prepared& prepared) {
  Routes kept;
  for (const Route& route : routes) {
    if (prepared.admits(route)) {
      kept.push_back(route);
    } else {
      for (const int customer : route) kept.push_back({customer});
    }
  }
  return kept;
}

}  // namespace

void Answer::require_solution() const {
  if (violations.empty()) return;
  throw RunError(
      fmt::format("no solution was found: in the best routes, {}; add vehicles, or allow more time",
                  summarise(violations)));
}

Task::Task(Instance instance, VrpOptions& options, const DataChecks& checks, int threads)
    : instance_(checked_instance(std::move(instance), options, checks)),
      prepared_(instance_, options),
      objective_(options.objective),
      given_(options.initial) {
  if (given_) {
    const std::vector<std::string> broken = violations(instance_, prepared_.legs(), *given_);
    refuse_if(!broken.empty(), "vrp.initial", summarise(broken));
    std::erase(*given_, Route());
  }
  if (prepared_.customers() <= kMaxExactCustomers) {
    first_ = Solution(exact_routes(prepared_, objective_), prepared_.legs());
  } else {
    first_ = given_ ? Solution(admitted(*given_, prepared_), prepared_.legs())
                    : first_solution(prepared_, threads);
  }
  prepared_.check_resolution(first_.routes, checks);
}

std::uint64_t Task::fingerprint() const {
  return Hash().add(prepared_.fingerprint()).add(to_bytes(given_.value_or(Routes()))).value();
}

Answer Task::measure(Routes routes) const {
  const double cost = cost_of(prepared_.legs(), routes);
  std::vector<std::string> broken = violations(instance_, prepared_.legs(), routes);
  return {std::move(routes), cost, std::move(broken)};
}

Answer Task::answer_from(Routes found) const {
  Answer searched = measure(std::move(found));
  if (!given_) return searched;
  const auto standing = [&](const Answer& answer) {
    return std::tuple(!answer.violations.empty(),
                      objective_ == Objective::kVehicles ? answer.routes.size() : 0, answer.cost);
  };
  Answer given = measure(*given_);
  return standing(given) < standing(searched) ? given : searched;
}

}  // namespace Atoll::vrp
