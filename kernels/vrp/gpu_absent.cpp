#include "kernels/vrp/devices.hpp"

namespace Atoll::vrp {

int GpuAnnealer::concurrent_moves(bool) { gpu::absent(); }

void GpuAnnealer::load(const std::vector<Model>&) { gpu::absent(); }

void GpuAnnealer::anneal(const Region*, const Trial*, int, Outcome*) { gpu::absent(); }

}  // namespace Atoll::vrp
