// This header is installed, and so C++17.
#pragma once

namespace Atoll {

// Where a run breeds and scores. All of its ranks use the same kind.
enum class DeviceKind { kGpu, kCpu };

}  // namespace Atoll
