// Stands in for the ranking kernels in a build without CUDA.
#include "kernels/rank/gpu_kernels.hpp"

namespace Atoll::rank {

GpuKernel fastest_gpu_kernel() { gpu::absent(); }
void draw_genomes(const InitialDistribution&, const RandomKey&, int, int, float*, const gpu::Stream&) {
  gpu::absent();
}
void pack_rows(const float*, int, int, Half8*, const gpu::Stream&) { gpu::absent(); }
void pack_weights(const TiledData&, const float*, int, Half8*, Cost*, Cost, const gpu::Stream&) {
  gpu::absent();
}
void score_tiles(GpuKernel, const TiledData&, const TiledBatch&, const gpu::Stream&) { gpu::absent(); }
void score_formula(const FormulaTables&, const FormulaBatch&, const gpu::Stream&) { gpu::absent(); }

}  // namespace Atoll::rank
