#include "kernels/vrp/devices.hpp"

namespace Atoll::vrp {

int GpuAnnealer::concurrent_trials(bool) { gpu::absent(); }

void GpuAnnealer::anneal(const Region*, const Trial*, int, const Annealing&, Outcome*) { gpu::absent(); }

}  // namespace Atoll::vrp
