// Beasley's split: the cheapest routes that serve the customers in a given order.
#pragma once

#include "vrp/prepare.hpp"

namespace Atoll::vrp {

// It heeds the loads, but not the times.
Routes split(const Prepared& prepared, const Route& order);

}  // namespace Atoll::vrp
