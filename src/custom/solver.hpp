// Users' own problems, for a client that has a Session of its own.
#pragma once

#include "custom/solve.hpp"
#include "engine/session.hpp"

namespace Atoll::custom {

// Throws OptionError. Unless nvcc compiled the fitness function, it sets the device to the CPU.
void check_options(CommonOptions& options, bool has_kernel);

// Collective. `on_new_best`, unless empty, is called as RunPlan's is.
CustomAnswer evolve(const Definition& definition, CommonOptions& options, Session& session,
                    const std::function<void(const CustomAnswer&)>& on_new_best = {});

}  // namespace Atoll::custom
