#include "kernels/vrp/rich/devices.hpp"

namespace Atoll::vrp::rich {

GpuShape GpuAnnealer::shape_for(const Model&, const Region&) { gpu::absent(); }

GpuAnnealer::GpuAnnealer(const Model& model, const ModelArrays&) : model_(model) { gpu::absent(); }

void GpuAnnealer::anneal(const Batch&, int) { gpu::absent(); }

}  // namespace Atoll::vrp::rich
