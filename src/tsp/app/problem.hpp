// Tours, as the program sees them.
#pragma once

#include "app/problem.hpp"

namespace Atoll::tsp {

Problem problem();

// length and bound
void add_commands(CommandLine& line);

}  // namespace Atoll::tsp
