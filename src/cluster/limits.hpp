// What a container or a scheduler grants this process through control groups, of version 1 or 2.
#pragma once

#include <filesystem>
#include <limits>

namespace Atoll {

struct Limits {
  double cores = std::numeric_limits<double>::infinity();
  double memory = std::numeric_limits<double>::infinity();  // in bytes
};

// The tightest of the process's own groups and all above them.
Limits control_group_limits(const std::filesystem::path& membership = "/proc/self/cgroup",
                            const std::filesystem::path& groups = "/sys/fs/cgroup");

}  // namespace Atoll
