// Stands in for the tour kernels in a build without CUDA.
#include "kernels/tsp/batch/run.hpp"
#include "kernels/tsp/eax/replica.hpp"
#include "kernels/tsp/tour_kernels.hpp"

namespace Atoll::tsp {

template <class Gene>
TourKernels<Gene>::TourKernels(const Metric& host) : metric_(host) {}

template <class Gene>
void TourKernels<Gene>::draw(const RandomKey&, int, int, Gene*, const gpu::Stream&) const {
  gpu::absent();
}

template <class Gene>
void TourKernels<Gene>::measure(const Gene*, int, Cost*, const gpu::Stream&) const {
  gpu::absent();
}

template class TourKernels<std::uint16_t>;
template class TourKernels<std::uint32_t>;

std::shared_ptr<const DeviceGraph> upload(const Graph&) { gpu::absent(); }

std::unique_ptr<Replica> make_gpu_replica(const std::shared_ptr<const DeviceGraph>&, const Population&) {
  gpu::absent();
}

std::unique_ptr<RunPool> make_gpu_run_pool(std::size_t, const CancelFlag&) { gpu::absent(); }

std::unique_ptr<RunPool> make_lockstep_pool(std::size_t, const CancelFlag&) { gpu::absent(); }

}  // namespace Atoll::tsp
