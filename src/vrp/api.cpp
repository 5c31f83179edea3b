#include "vrp/api.hpp"

#include <fmt/core.h>

#include <cmath>

#include "vrp/batch/route_batch.hpp"
#include "vrp/checks.hpp"
#include "vrp/rich/checks.hpp"
#include "vrp/rich/solve.hpp"
#include "vrp/solve.hpp"

namespace Atoll {
namespace {

class InstancesInMemory : public vrp::RouteBatch {
 public:
  InstancesInMemory(const std::vector<vrp::Instance>& instances, const Options& options,
                    const Placement& placement)
      : RouteBatch(options, placement), instances_(instances) {}

  void rewind() override { next_ = 0; }
  Loader next() override {
    if (next_ == instances_.size()) return {};
    return [this, index = next_++] {
      return with_origin(fmt::format("instance {}", index), [&] { return make_task(instances_[index], {}); });
    };
  }

 private:
  const std::vector<vrp::Instance>& instances_;
  std::size_t next_ = 0;
};

vrp::DayPlan plan_day(vrp::Day day, Options& options, Session& session) {
  const vrp::rich::Audit audit =
      vrp::rich::search_day(vrp::rich::checked_day(std::move(day)), options, session);
  vrp::rich::require_complete(audit);
  return audit.plan;
}

VrpPlan balance(const vrp::Instance& instance, Options& options, Session& session) {
  const vrp::Instance checked = vrp::checked_instance(instance, options.vrp, options.data_checks());
  if (options.vrp.initial) std::erase(*options.vrp.initial, vrp::Route());
  vrp::DayPlan plan = plan_day(vrp::rich::day_of(checked, options.vrp), options, session);
  std::erase(plan.routes, vrp::Route());
  return {std::move(plan.routes), plan.cost};
}

}  // namespace

VrpResult solve(const vrp::Instance& instance, const Options& options, Observer& observer,
                Communicator* communicator) {
  return solve_in_new_session(
      options, observer, communicator, vrp::check_options, [&](Options& resolved, Session& session) {
        if (resolved.vrp.objective == vrp::Objective::kBalance)
          return VrpResult{balance(instance, resolved, session), {}};
        const vrp::Task task(instance, resolved.vrp, resolved.data_checks(), session.placement().threads);
        vrp::Answer answer = vrp::search_routes(task, resolved, session);
        answer.require_solution();
        return VrpResult{{std::move(answer.routes), answer.cost}, {}};
      });
}

DayResult solve(const vrp::Day& day, const Options& options, Observer& observer, Communicator* communicator) {
  return solve_in_new_session(options, observer, communicator, vrp::check_options,
                              [&](Options& resolved, Session& session) {
                                return DayResult{plan_day(day, resolved, session), {}};
                              });
}

VrpBatchResult solve(const std::vector<vrp::Instance>& batch, const Options& options, Observer& observer,
                     Communicator* communicator) {
  return solve_in_new_session(
      options, observer, communicator, vrp::check_batch_options, [&](Options& checked, Session& session) {
        InstancesInMemory instances(batch, checked, session.placement());
        MemoryStore store;
        run_batch(instances, session, store);
        VrpBatchResult result{std::vector<VrpPlan>(batch.size(), {{}, NAN}), {}};
        store.share(session.communicator(), [&](const Atoll::Solution& solution) {
          vrp::BatchSolution found = vrp::BatchSolution::decode(solution.content);
          result.plans[solution.index] =
              found.is_feasible ? VrpPlan{std::move(found.routes), found.cost} : VrpPlan{{}, vrp::kUnlimited};
        });
        return result;
      });
}

}  // namespace Atoll
