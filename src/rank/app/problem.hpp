// Ranking and fusion, as the program sees them.
#pragma once

#include "app/problem.hpp"

namespace Atoll::rank {

Problem problem();
Problem fusion_problem();

}  // namespace Atoll::rank
