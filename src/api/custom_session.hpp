// Users' own problems, for a client that has a Session of its own.
#pragma once

#include <functional>

#include "api/custom.hpp"
#include "api/session.hpp"

namespace Atoll {

// `on_new_best`, unless empty, is called as RunPlan's is.
CustomResult solve(const Definition& definition, const Options& options, Session& session,
                   const std::function<void(const CustomAnswer&)>& on_new_best = {});

}  // namespace Atoll
