// The first solution, by Clarke and Wright's savings over each customer's nearest neighbours.
#pragma once

#include "vrp/prepare.hpp"

namespace Atoll::vrp {

// They may be more than there are vehicles.
Routes savings_routes(const Prepared& prepared, int threads);

}  // namespace Atoll::vrp
