// One thread draws each genome, through the routine that the host uses.
#include "kernels/common/check.cuh"
#include "kernels/library/draw.hpp"

namespace Atoll {
namespace {

constexpr int kThreads = 32;

template <class Gene>
__global__ void draw_genomes(Domain<Gene> domain, Epoch epoch, int first, int count, Gene* genomes) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) draw_genome(domain, genomes + std::size_t(index) * domain.size, epoch, first + index);
}

}  // namespace

template <class Gene>
void draw_on_device(const Domain<Gene>& domain, const Epoch& epoch, int first, int count, Gene* genomes,
                    const gpu::Stream& stream) {
  gpu::launch(draw_genomes<Gene>, {divide_up(count, kThreads), kThreads}, stream, domain, epoch, first, count,
              genomes);
}

template void draw_on_device(const Domain<int>&, const Epoch&, int, int, int*, const gpu::Stream&);
template void draw_on_device(const Domain<double>&, const Epoch&, int, int, double*, const gpu::Stream&);

}  // namespace Atoll
