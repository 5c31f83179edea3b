// The cores that a process may use, and a rank's share of them.
#pragma once

#include <sys/types.h>

#include <bitset>
#include <vector>

namespace Atoll {

using CpuSet = std::bitset<1024>;

// A thread's affinity. 0 is the calling thread.
CpuSet affinity_of(pid_t thread);

// OMP_PROC_BIND, OMP_PLACES and GOMP_CPU_AFFINITY bind the first thread of every team to the first place, so
// ranks and GPU workers would all crowd there. Where they are set, this lets the calling thread run on all of
// OpenMP's places.
void widen_openmp_binding();

// How many of the cores that the process began with are in none of OpenMP's places.
int cores_outside_openmp_places();

// A rank's fair number of threads: a CPU that k ranks may use counts as 1/k of one.
int share_cores(const CpuSet& mine, const std::vector<CpuSet>& node);

// Rounds down a sum of fractions, so that three thirds count as one, but never to 0.
int whole_share(double share);

}  // namespace Atoll
