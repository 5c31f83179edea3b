// Users' own problems, as the program sees them.
#pragma once

#include "app/problem.hpp"

namespace Atoll::custom {

// For `atoll` itself: it runs custom.command, and reports on the runs of programs that are built on the
// library.
Problem problem();

}  // namespace Atoll::custom
