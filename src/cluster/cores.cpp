#include "cluster/cores.hpp"

#include <omp.h>
#include <sched.h>

#include <algorithm>

namespace Atoll {
namespace {

// Empty unless OpenMP binds its threads.
cpu_set_t openmp_places() {
  cpu_set_t cpus;
  CPU_ZERO(&cpus);
  const int places = omp_get_proc_bind() == omp_proc_bind_false ? 0 : omp_get_num_places();
  for (int place = 0; place < places; ++place) {
    std::vector<int> members(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, members.data());
    for (const int cpu : members) CPU_SET(cpu, &cpus);
  }
  return cpus;
}

}  // namespace

CpuSet affinity_of(pid_t thread) {
  CpuSet cpus;
  cpu_set_t mask;
  if (sched_getaffinity(thread, sizeof(mask), &mask) != 0) return cpus;
  for (std::size_t cpu = 0; cpu < cpus.size(); ++cpu) cpus[cpu] = CPU_ISSET(cpu, &mask);
  return cpus;
}

void widen_openmp_binding() {
  const cpu_set_t places = openmp_places();
  if (CPU_COUNT(&places) > 0) sched_setaffinity(0, sizeof(places), &places);
}

int cores_outside_openmp_places() {
  const cpu_set_t places = openmp_places();
  return CPU_COUNT(&places) > 0 ? std::max(omp_get_num_procs() - CPU_COUNT(&places), 0) : 0;
}

int share_cores(const CpuSet& mine, const std::vector<CpuSet>& node) {
  double share = 0;
  for (std::size_t cpu = 0; cpu < mine.size(); ++cpu) {
    if (mine[cpu]) share += 1.0 / std::ranges::count_if(node, [&](const CpuSet& rank) { return rank[cpu]; });
  }
  return whole_share(share);
}

int whole_share(double share) {
  constexpr double kRoundingSlack = 1e-6;
  return std::max(1, static_cast<int>(share + kRoundingSlack));
}

}  // namespace Atoll
