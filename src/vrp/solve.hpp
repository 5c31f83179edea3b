// From one instance to its routes, in a session.
#pragma once

#include <functional>

#include "all_options.hpp"
#include "engine/session.hpp"
#include "vrp/task.hpp"

namespace Atoll::vrp {

// Collective. Resolves the schedule. `on_new_best` gets only answers without violations.
Answer search_routes(const Task& task, Options& options, Session& session,
                     const std::function<void(const Answer&)>& on_new_best = {});

}  // namespace Atoll::vrp
