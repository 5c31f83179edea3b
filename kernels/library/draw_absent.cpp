#include "kernels/library/draw.hpp"

namespace Atoll {

template <class Gene>
void draw_on_device(const Domain<Gene>&, const Epoch&, int, int, Gene*, const gpu::Stream&) {
  gpu::absent();
}

template void draw_on_device(const Domain<int>&, const Epoch&, int, int, int*, const gpu::Stream&);
template void draw_on_device(const Domain<double>&, const Epoch&, int, int, double*, const gpu::Stream&);

}  // namespace Atoll
