#include "vrp/solve.hpp"

#include <numeric>

#include "vrp/schedule.hpp"
#include "vrp/search.hpp"

namespace Atoll::vrp {

Answer search_routes(const Task& task, Options& options, Session& session,
                     const std::function<void(const Answer&)>& on_new_best) {
  const Prepared& prepared = task.prepared();
  session.check_data(task.fingerprint());
  const std::vector<int> moves_by_rank = session.communicator().all_gather_values(
      concurrent_moves(session.placement(), prepared.model().is_timed));
  resolve_schedule(prepared, task.first(),
                   {session.placement().on_gpu(), std::reduce(moves_by_rank.begin(), moves_by_rank.end())},
                   options.stop, options.vrp);

  const auto publish = [&](const Individual& best) {
    if (!on_new_best) return;
    if (const Answer answer = task.answer_from(routes_from(best.genome)); answer.violations.empty())
      on_new_best(answer);
  };
  MemeticSearch search(prepared, options.vrp, session.stop_for_search(), session.context(), task.first());
  return task.answer_from(routes_from(session.run(search, publish).genome));
}

}  // namespace Atoll::vrp
