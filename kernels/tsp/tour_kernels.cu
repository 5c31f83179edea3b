// Tour lengths. A group of lanes shares each tour, reading eight genes a lane in one coalesced load, while
// the cities wait in shared memory: it is they, not the tours, that are used again. Cities that do not fit
// are read through L2.
#include <algorithm>
#include <vector>

#include "kernels/common/check.cuh"
#include "kernels/common/draw.cuh"
#include "kernels/common/permutation.hpp"
#include "kernels/tsp/tour_kernels.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kThreads = 1024;
constexpr unsigned kAllLanes = ~0U;
// Up to here, a single-precision square root errs by less than one half.
constexpr double kWidestWholePlane = 1.3e6;

// Integer coordinates. A single-precision root leaves two candidates, and an integer comparison picks the
// right one. The squares wrap round, but their difference is small and so exact.
template <Rounding kRounding>
struct WholeLegs {
  using Site = WholePoint;
  using Sum = int;
  const Site* sites;

  __device__ int operator()(Site p, Site q) const {
    const int dx = p.x - q.x;
    const int dy = p.y - q.y;
    const auto x = static_cast<float>(dx);
    const auto y = static_cast<float>(dy);
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(__fmaf_rn(x, x, y * y)));
    const float shifted = kRounding == Rounding::kNearest ? __fadd_rd(root, 0x1p23F) : root + 0x1p23F;
    const unsigned low = __float_as_uint(shifted) - __float_as_uint(0x1p23F);
    const unsigned threshold = kRounding == Rounding::kNearest ? low * low + low : low * low;
    const unsigned slack = threshold - static_cast<unsigned>(dx) * dx - static_cast<unsigned>(dy) * dy;
    return static_cast<int>(low + (slack >> 31));
  }
};

struct PlaneLegs {
  using Site = Point;
  using Sum = Cost;
  const Site* sites;
  Metric metric;

  __device__ Cost operator()(Site p, Site q) const { return metric.in_plane(p, q); }
};

template <class Gene>
struct alignas(16) Load {
  Gene genes[kGenesPerLoad];
};

struct Batch {
  int cities;
  int loads;  // of one tour
  int lanes;  // that share one tour
  int count;
  Cost* lengths;
};

// Gives each group its tours, and adds up what `measure_load(load, gene before it)` finds.
template <class Gene, class MeasureLoad>
__device__ void measure_each(const Gene* tours, const Batch& batch, MeasureLoad measure_load) {
  const int lane = threadIdx.x & (batch.lanes - 1);
  const int groups = blockDim.x / batch.lanes;
  for (int first = blockIdx.x * groups; first < batch.count; first += gridDim.x * groups) {
    const int index = first + threadIdx.x / batch.lanes;
    Cost length = 0;
    if (index < batch.count) {
      const Gene* const tour = tours + static_cast<std::size_t>(index) * batch.loads * kGenesPerLoad;
#pragma unroll 2
      for (int at = lane; at < batch.loads; at += batch.lanes) {
        const Load<Gene> load = reinterpret_cast<const Load<Gene>*>(tour)[at];
        length += measure_load(load, tour[std::max(at * kGenesPerLoad - 1, 0)]);
      }
    }
    for (int step = batch.lanes / 2; step > 0; step /= 2) length += __shfl_xor_sync(kAllLanes, length, step);
    if (lane == 0 && index < batch.count) batch.lengths[index] = length;
  }
}

template <class Gene, class Legs, bool kCached>
__global__ __launch_bounds__(kThreads) void measure_plane(const Gene* __restrict__ tours, Batch batch,
                                                          Legs legs) {
  using Site = typename Legs::Site;
  extern __shared__ uint4 shared_memory[];
  Site* const cache = reinterpret_cast<Site*>(shared_memory);
  if (kCached) {
    for (int city = threadIdx.x; city < batch.cities; city += blockDim.x) cache[city] = legs.sites[city];
    __syncthreads();
  }
  const Site* const sites = kCached ? cache : legs.sites;
  measure_each(tours, batch, [&](const Load<Gene>& load, Gene before) {
    typename Legs::Sum sum = 0;
    Site from = sites[before];
#pragma unroll
    for (const Gene gene : load.genes) {
      const Site to = sites[gene];
      sum += legs(from, to);
      from = to;
    }
    return sum;
  });
}

template <class Gene>
__global__ __launch_bounds__(kThreads) void measure_any(const Gene* __restrict__ tours, Batch batch,
                                                        const __grid_constant__ Metric metric) {
  measure_each(tours, batch, [&](const Load<Gene>& load, Gene from) {
    Cost sum = 0;
#pragma unroll
    for (const Gene to : load.genes) {
      sum += metric(from, to);
      from = to;
    }
    return sum;
  });
}

// A small batch takes small blocks, so that it still spreads over every multiprocessor.
template <class Kernel, class... Arguments>
void launch_batch(Kernel kernel, const Batch& batch, std::size_t shared_bytes, const gpu::Stream& stream,
                  Arguments... arguments) {
  const std::int64_t lanes = std::int64_t{batch.count} * batch.lanes;
  const auto threads = static_cast<int>(std::clamp<std::int64_t>(
      round_up<std::int64_t>(lanes / gpu::current().multiprocessors, 32), 128, kThreads));
  if (shared_bytes > 48 << 10) gpu::allow_all_shared_memory(kernel);
  const auto blocks = static_cast<int>(std::min<std::int64_t>(
      divide_up<std::int64_t>(lanes, threads), gpu::resident_blocks(kernel, threads, shared_bytes)));
  gpu::launch(kernel, {blocks, threads, shared_bytes}, stream, arguments...);
}

template <class Gene, class Legs>
void launch_plane(const Gene* tours, const Batch& batch, const Legs& legs, const gpu::Stream& stream) {
  const std::size_t bytes = batch.cities * sizeof(typename Legs::Site);
  if (bytes <= gpu::current().shared_memory) {
    launch_batch(measure_plane<Gene, Legs, true>, batch, bytes, stream, tours, batch, legs);
  } else {
    launch_batch(measure_plane<Gene, Legs, false>, batch, 0, stream, tours, batch, legs);
  }
}

// The points relative to the first, if they are whole and close enough together for WholeLegs.
std::vector<WholePoint> whole_points(const Metric& metric) {
  if (!metric.is_plane() || metric.scale != 1) return {};
  Point low = metric.points[0];
  Point high = low;
  std::vector<WholePoint> whole;
  for (int city = 0; city < metric.places; ++city) {
    const Point point = metric.points[city];
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    if (std::floor(point.x) != point.x || std::floor(point.y) != point.y) return {};
    if (std::hypot(high.x - low.x, high.y - low.y) > kWidestWholePlane) return {};
    whole.push_back(
        {static_cast<int>(point.x - metric.points[0].x), static_cast<int>(point.y - metric.points[0].y)});
  }
  return whole;
}

}  // namespace

template <class Gene>
TourKernels<Gene>::TourKernels(const Metric& host) : metric_(host), whole_points_(whole_points(host)) {}

template <class Gene>
void TourKernels<Gene>::draw(const RandomKey& random_key, int first, int count, Gene* tours,
                             const gpu::Stream& stream) const {
  const Shuffle shuffle{metric_.view().places, tour_stride(metric_.view().places)};
  draw_each(shuffle, random_key, first, count, tours, shuffle.stride, stream);
}

template <class Gene>
void TourKernels<Gene>::measure(const Gene* tours, int count, Cost* lengths,
                                const gpu::Stream& stream) const {
  const Metric& metric = metric_.view();
  Batch batch{metric.places, static_cast<int>(tour_stride(metric.places) / kGenesPerLoad), 1, count, lengths};
  while (batch.lanes < 32 && 4 * batch.lanes <= batch.loads) batch.lanes *= 2;  // two loads a lane, or more

  if (!metric.is_plane()) {
    launch_batch(measure_any<Gene>, batch, 0, stream, tours, batch, metric);
  } else if (whole_points_.size() == 0) {
    launch_plane(tours, batch, PlaneLegs{metric.points, metric}, stream);
  } else if (metric.rounding == Rounding::kNearest) {
    launch_plane(tours, batch, WholeLegs<Rounding::kNearest>{whole_points_.data()}, stream);
  } else {
    launch_plane(tours, batch, WholeLegs<Rounding::kUp>{whole_points_.data()}, stream);
  }
}

template class TourKernels<std::uint16_t>;
template class TourKernels<std::uint32_t>;

}  // namespace Atoll::tsp
