// Number partitioning, as the program sees it.
#pragma once

#include "app/problem.hpp"

namespace Atoll::partition {

Problem problem();

}  // namespace Atoll::partition
