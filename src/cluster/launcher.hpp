// What MPI launchers and schedulers tell a process through its environment.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>

namespace Atoll {

inline bool started_by_launcher() {
  constexpr std::array kVariables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",   "PMI_FD",
                                  "MV2_COMM_WORLD_SIZE",  "PALS_RANKID", "ALPS_APP_PE"};
  return std::ranges::any_of(kVariables, [](const char* name) { return std::getenv(name) != nullptr; });
}

}  // namespace Atoll
