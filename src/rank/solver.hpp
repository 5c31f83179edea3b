// Training, for a client that has a Session of its own.
#pragma once

#include "engine/session.hpp"
#include "rank/fusion/solve.hpp"
#include "rank/solve.hpp"
#include "rank/training/trainer.hpp"

namespace Atoll::rank {

// Unless empty, it is called as RunPlan's is.
using OnNewModel = std::function<void(const Model&)>;

// Collective. The options have passed their checks. The result's `run` is left empty.
RankResult train(const RankingData& data, Options& options, Session& session,
                 const OnNewModel& on_new_best = {});
RankResult train_fusion(const RankingData& pools, Options& options, Session& session,
                        const OnNewModel& on_new_best = {});

// What those two share.
RankResult train(const RankingData& data, Options& options, Session& session, MakeTrainer make_trainer,
                 const OnNewModel& on_new_best);

// The pools of the judged queries, from runs that pass the data checks.
RankingData judged_pools(const FusionData& data, const DataChecks& checks, Observer& observer);

// The pool of all of the runs' queries, with the runs paired with these names.
Dataset pool_in_order(std::span<const std::string> names, const std::vector<TrecTable>& runs,
                      const DataChecks& checks);

}  // namespace Atoll::rank
