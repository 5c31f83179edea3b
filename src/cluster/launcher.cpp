#include "cluster/launcher.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>

#include "cluster/communicator.hpp"
#include "support/text.hpp"

namespace Atoll {
namespace {

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

}  // namespace

bool started_by_launcher() {
  constexpr std::array kVariables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",   "PMI_RANK",   "PMI_FD",
                                  "MV2_COMM_WORLD_SIZE",  "PALS_RANKID", "ALPS_APP_PE"};
  return std::ranges::any_of(kVariables, is_set);
}

std::optional<Launch> find_launch() {
  // Slurm's comes last, since an mpirun in a job starts its daemons as a step.
  for (const char* const variable :
       {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* const value = std::getenv(variable))
      return Launch{variable, static_cast<int>(parse_integer(value).value_or(1))};
  }
  return std::nullopt;
}

void check_launch(const Communicator& communicator) {
  const std::optional<Launch> launch = find_launch();
  // A command that is typed into the shell of `srun --pty` runs once.
  const bool is_typed = is_set("SLURM_PTY_PORT") && !communicator.uses_mpi();
  if (communicator.size() > 1 || !launch || launch->processes <= 1 || is_typed) return;
  const char* const cause =
      launch->variable.starts_with("SLURM")
          ? "srun has no PMI plugin that suits this build's MPI; add --mpi=pmix or --mpi=pmi2, or use mpirun"
          : "the launcher belongs to another MPI; use the mpirun of the one that Atoll was built with";
  throw InputError(
      fmt::format("{} processes were started, but each is alone: {}. For separate runs, unset {}",
                  launch->processes, cause, launch->variable));
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

}  // namespace Atoll
