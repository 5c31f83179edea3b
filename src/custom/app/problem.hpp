// Users' own problems, as the program sees them.
#pragma once

#include "app/problem.hpp"
#include "custom/definition.hpp"

namespace Atoll::custom {

// Without a definition it has keys and reports, but cannot run. `has_kernel` says whether nvcc compiled it.
Problem problem(const Define& define = {}, bool has_kernel = false);

}  // namespace Atoll::custom
