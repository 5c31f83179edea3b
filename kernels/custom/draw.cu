#include "kernels/common/draw.cuh"
#include "kernels/custom/draw.hpp"

namespace Atoll {

template <class Gene>
void draw_on_device(const Domain<Gene>& domain, const RandomKey& random_key, int first, int count,
                    Gene* genomes, const gpu::Stream& stream) {
  draw_each(domain, random_key, first, count, genomes, domain.size, stream);
}

template void draw_on_device(const Domain<int>&, const RandomKey&, int, int, int*, const gpu::Stream&);
template void draw_on_device(const Domain<double>&, const RandomKey&, int, int, double*, const gpu::Stream&);

}  // namespace Atoll
