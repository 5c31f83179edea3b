#include "kernels/common/draw.cuh"
#include "kernels/library/draw.hpp"

namespace Atoll {

template <class Gene>
void draw_on_device(const Domain<Gene>& domain, const Epoch& epoch, int first, int count, Gene* genomes,
                    const gpu::Stream& stream) {
  draw_each(domain, epoch, first, count, genomes, domain.size, stream);
}

template void draw_on_device(const Domain<int>&, const Epoch&, int, int, int*, const gpu::Stream&);
template void draw_on_device(const Domain<double>&, const Epoch&, int, int, double*, const gpu::Stream&);

}  // namespace Atoll
