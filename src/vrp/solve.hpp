// From an instance to its routes.
#pragma once

#include <functional>

#include "engine/session.hpp"
#include "vrp/options.hpp"

namespace Atoll::vrp {

// Throws OptionError.
void check_options(const Options& options);

// Collective. The routes have been checked against the instance, as have those that `on_new_best` gets.
// Throws InputError if the data plainly has no solution, and RunError if none was found.
Routes solve(const Instance& instance, Options& options, Session& session,
             const std::function<void(const Routes&)>& on_new_best = {});

}  // namespace Atoll::vrp
