#include "cluster/limits.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

#include "support/text.hpp"

namespace Atoll {
namespace {

// Where there is no limit, a file is absent or holds "max", -1 or a huge number.
void tighten(Limits& limits, const std::filesystem::path& group) {
  for (const char* const name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(group / name) >> bytes)
      limits.memory = std::min(limits.memory, bytes);
  }
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, std::ceil(quota / period));
}

}  // namespace

Limits control_group_limits(const std::filesystem::path& membership, const std::filesystem::path& groups) {
  Limits limits;
  std::ifstream file(membership);
  for (std::string line; std::getline(file, line);) {
    // number:controllers:path, with no controllers in version 2
    const std::vector<std::string_view> fields = split(line, ':');
    if (fields.size() < 3) continue;
    std::filesystem::path group = groups / fields[1];
    tighten(limits, group);
    for (const std::filesystem::path& step : std::filesystem::path(fields[2]).relative_path()) {
      tighten(limits, group /= step);
    }
  }
  return limits;
}

}  // namespace Atoll
