// This header is installed, and so C++17.
#pragma once

namespace Atoll::vrp {

// Of a leg that is computed from coordinates. kTenths cuts off, and the others take the nearest.
enum class LegRounding { kNearest, kTenths, kThousandths, kNone };

}  // namespace Atoll::vrp
