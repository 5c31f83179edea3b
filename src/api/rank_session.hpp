// Ranking, for a client that has a Session of its own.
#pragma once

#include <functional>

#include "api/fusion.hpp"
#include "api/rank.hpp"
#include "api/session.hpp"

namespace Atoll {

// `on_new_best`, unless empty, is called as RunPlan's is.
RankResult solve(const RankingData& data, const Options& options, Session& session,
                 const std::function<void(const rank::Model&)>& on_new_best = {});
RankResult solve(const FusionData& data, const Options& options, Session& session,
                 const std::function<void(const rank::Model&)>& on_new_best = {});

}  // namespace Atoll
