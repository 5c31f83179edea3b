#include "kernels/custom/draw.hpp"

namespace Atoll {

template <class Gene>
void draw_on_device(const Domain<Gene>&, const RandomKey&, int, int, Gene*, const gpu::Stream&) {
  gpu::absent();
}

template void draw_on_device(const Domain<int>&, const RandomKey&, int, int, int*, const gpu::Stream&);
template void draw_on_device(const Domain<double>&, const RandomKey&, int, int, double*, const gpu::Stream&);

}  // namespace Atoll
