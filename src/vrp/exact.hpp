// The best routes of an instance that is small enough to try them all.
#pragma once

#include "vrp/prepare.hpp"

namespace Atoll::vrp {

inline constexpr int kMaxExactCustomers = 8;

// They are more than there are vehicles only if no fewer will do.
Routes exact_routes(const Prepared& prepared, Objective objective);

}  // namespace Atoll::vrp
