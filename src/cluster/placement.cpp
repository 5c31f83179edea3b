#include "cluster/placement.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cluster/cores.hpp"
#include "cluster/gpu_choice.hpp"
#include "cluster/limits.hpp"

namespace Atoll {
namespace {

constexpr std::size_t kThreadsPerCore = 2;

// What a rank finds on its node.
struct RankInfo {
  CpuSet cpus;
  std::int64_t node = 0;
};

// What a rank takes of it.
struct Allotment {
  std::size_t host_memory = 0;
  std::size_t gpu_memory = 0;
  int threads = 0;
  int workers = 0;
  int withheld_by_launcher = 0;  // cores
  int withheld_by_openmp = 0;
};

double physical_memory() {
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(getpagesize());
}

// If the launcher has bound this rank to one core: how many more of the launcher's cores it could have had.
int idle_cores(const Communicator& communicator, std::size_t granted, int ranks_on_node) {
  const auto fair = static_cast<int>(affinity_of(getppid()).count()) / ranks_on_node;
  return communicator.uses_mpi() && granted <= kThreadsPerCore ? std::max(0, fair - static_cast<int>(granted))
                                                               : 0;
}

void add_totals(Placement& placement, const std::vector<Allotment>& ranks) {
  placement.total_threads = placement.total_workers = 0;
  for (const Allotment& rank : ranks) {
    placement.total_threads += rank.threads;
    placement.total_workers += rank.workers;
  }
  placement.host_memory = std::ranges::min(ranks, {}, &Allotment::host_memory).host_memory;
  placement.gpu_memory = std::ranges::min(ranks, {}, &Allotment::gpu_memory).gpu_memory;
  if (std::ranges::any_of(ranks, [](const Allotment& rank) { return rank.withheld_by_launcher > 0; })) {
    placement.warnings.emplace_back(
        "mpirun has bound each rank to one core while others stand idle; add `--bind-to none`");
  }
  if (std::ranges::any_of(ranks, [](const Allotment& rank) { return rank.withheld_by_openmp > 0; }))
    placement.warnings.emplace_back(
        "OMP_PLACES or GOMP_CPU_AFFINITY leaves out some of the cores; unset it to use them");
}

}  // namespace

Placement place(Communicator& communicator, const PlacementRequest& request, const GpuRuntime& runtime) {
  widen_openmp_binding();
  const RankInfo mine{affinity_of(0), communicator.node()};
  std::vector<CpuSet> node;
  for (const RankInfo& rank : communicator.all_gather_values(mine)) {
    if (rank.node == mine.node) node.push_back(rank.cpus);
  }
  const auto ranks_on_node = static_cast<int>(node.size());
  const Limits limits = control_group_limits();
  const auto cores = static_cast<int>(
      std::min<double>(share_cores(mine.cpus, node), std::max(1.0, limits.cores / ranks_on_node)));

  GpuChoice choice = choose_gpus(communicator, request, runtime);
  Placement placement;
  placement.cores = cores;
  placement.gpus = std::move(choice.gpus);
  placement.reason = std::move(choice.reason);
  placement.warnings = std::move(choice.warnings);

  Allotment allotment{
      .host_memory = static_cast<std::size_t>(std::min(limits.memory, physical_memory()) / ranks_on_node),
      .gpu_memory = choice.memory,
      .workers = std::max(static_cast<int>(placement.gpus.size()), 1)};
  allotment.threads = placement.threads = std::max(request.threads.value_or(cores), allotment.workers);
  if (request.threads != 1) {
    allotment.withheld_by_openmp = cores_outside_openmp_places();
    allotment.withheld_by_launcher =
        idle_cores(communicator, mine.cpus.count() + allotment.withheld_by_openmp, ranks_on_node);
  }
  add_totals(placement, communicator.all_gather_values(allotment));
  if (request.threads > cores) {
    placement.warnings.push_back(fmt::format(
        "threads={} is more than this rank's {} core(s); expect it to be slow", *request.threads, cores));
  }
  return placement;
}

}  // namespace Atoll
