// Tour lengths. A group of lanes shares each tour, and reads it in coalesced loads of kGenesPerLoad genes a
// lane. A tour is read once but the coordinates many times, so those are cached in shared memory if they fit.
#include <algorithm>
#include <vector>

#include "kernels/common/check.cuh"
#include "kernels/common/draw.cuh"
#include "kernels/common/permutation.hpp"
#include "kernels/common/team.cuh"
#include "kernels/tsp/tour_kernels.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kMinThreads = 128;
constexpr int kMaxThreads = 1024;
// A kernel must opt in to use more shared memory than this.
constexpr std::size_t kDefaultSharedBytes = 48 << 10;
// Fewer would not pay for the reduction over a tour's lanes.
constexpr int kMinLoadsPerLane = 2;
// Up to this distance, a single-precision square root errs by less than one half.
constexpr double kMaxIntegerDiameter = 1.3e6;

// Edge lengths for integer coordinates, without double precision. A single-precision root leaves two possible
// results, `low` and `low + 1`, and an integer comparison of squares picks the right one.
template <Rounding kRounding>
struct IntegerEdges {
  using Site = IntegerPoint;
  using Sum = int;
  const Site* sites;

  __device__ int operator()(Site p, Site q) const {
    const int dx = p.x - q.x;
    const int dy = p.y - q.y;
    const auto x = static_cast<float>(dx);
    const auto y = static_cast<float>(dy);
    float root;
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(__fmaf_rn(x, x, y * y)));
    // Adding 2^23 rounds the root to an integer in the low bits, which is faster than a conversion.
    constexpr float kShift = 0x1p23F;
    const float shifted = kRounding == Rounding::kNearest ? __fadd_rd(root, kShift) : root + kShift;
    const unsigned low = __float_as_uint(shifted) - __float_as_uint(kShift);
    // The largest squared distance that rounds to `low`. The squares overflow, but their difference is small
    // and so exact; its sign bit is set if the distance rounds to `low + 1`.
    const unsigned threshold = kRounding == Rounding::kNearest ? low * low + low : low * low;
    const unsigned slack = threshold - static_cast<unsigned>(dx) * dx - static_cast<unsigned>(dy) * dy;
    return static_cast<int>(low + (slack >> 31));
  }
};

// Edge lengths for any coordinates in the Euclidean plane.
struct RealEdges {
  using Site = Point;
  using Sum = Cost;
  const Site* sites;
  Metric metric;

  __device__ Cost operator()(Site p, Site q) const { return metric.euclidean_2d_cost(p, q); }
};

template <class Gene>
struct alignas(16) Load {
  Gene genes[kGenesPerLoad];
};

struct Batch {
  int cities;
  int loads;  // for each tour
  int lanes;  // for each tour: a power of two, up to a warp
  int count;  // of tours
  Cost* lengths;
};

// Divides the tours among the groups of lanes. A tour's length is the sum over its loads of
// measure_load(load, the gene before it). Every thread of the grid must call this.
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
    for (int step = batch.lanes / 2; step > 0; step /= 2)
      length += __shfl_xor_sync(kFullWarpMask, length, step);
    if (lane == 0 && index < batch.count) batch.lengths[index] = length;
  }
}

template <class Gene, class Edges, bool kCached>
__global__ __launch_bounds__(kMaxThreads) void measure_euclidean_2d(const Gene* __restrict__ tours,
                                                                    Batch batch, Edges edges) {
  using Site = typename Edges::Site;
  extern __shared__ uint4 shared_memory[];
  Site* const cache = reinterpret_cast<Site*>(shared_memory);
  if (kCached) {
    for (int city = threadIdx.x; city < batch.cities; city += blockDim.x) cache[city] = edges.sites[city];
    __syncthreads();
  }
  const Site* const sites = kCached ? cache : edges.sites;
  measure_each(tours, batch, [&](const Load<Gene>& load, Gene before) {
    typename Edges::Sum sum = 0;
    Site from = sites[before];
#pragma unroll
    for (const Gene gene : load.genes) {
      const Site to = sites[gene];
      sum += edges(from, to);
      from = to;
    }
    return sum;
  });
}

template <class Gene>
__global__ __launch_bounds__(kMaxThreads) void measure_general(const Gene* __restrict__ tours, Batch batch,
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
      round_up<std::int64_t>(lanes / gpu::current().multiprocessors, kWarpSize), kMinThreads, kMaxThreads));
  if (shared_bytes > kDefaultSharedBytes) gpu::allow_all_shared_memory(kernel);
  const auto blocks = static_cast<int>(std::min<std::int64_t>(
      divide_up<std::int64_t>(lanes, threads), gpu::resident_blocks(kernel, threads, shared_bytes)));
  gpu::launch(kernel, {blocks, threads, shared_bytes}, stream, arguments...);
}

template <class Gene, class Edges>
void launch_euclidean_2d(const Gene* tours, const Batch& batch, const Edges& edges,
                         const gpu::Stream& stream) {
  const std::size_t bytes = batch.cities * sizeof(typename Edges::Site);
  if (bytes <= gpu::current().shared_memory) {
    launch_batch(measure_euclidean_2d<Gene, Edges, true>, batch, bytes, stream, tours, batch, edges);
  } else {
    launch_batch(measure_euclidean_2d<Gene, Edges, false>, batch, 0, stream, tours, batch, edges);
  }
}

// The points relative to the first, if they are integers and close enough together for IntegerEdges.
// Otherwise none.
std::vector<IntegerPoint> integer_points(const Metric& metric) {
  if (!metric.is_euclidean_2d() || metric.scale != 1) return {};
  Point low = metric.points[0];
  Point high = low;
  std::vector<IntegerPoint> points;
  for (int city = 0; city < metric.size; ++city) {
    const Point point = metric.points[city];
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    if (std::floor(point.x) != point.x || std::floor(point.y) != point.y) return {};
    if (std::hypot(high.x - low.x, high.y - low.y) > kMaxIntegerDiameter) return {};
    points.push_back(
        {static_cast<int>(point.x - metric.points[0].x), static_cast<int>(point.y - metric.points[0].y)});
  }
  return points;
}

}  // namespace

template <class Gene>
TourKernels<Gene>::TourKernels(const Metric& host) : metric_(host), integer_points_(integer_points(host)) {}

template <class Gene>
void TourKernels<Gene>::draw(const RandomKey& random_key, int first, int count, Gene* tours,
                             const gpu::Stream& stream) const {
  const Shuffle shuffle{metric_.view().size, tour_stride(metric_.view().size)};
  draw_each(shuffle, random_key, first, count, tours, shuffle.stride, stream);
}

template <class Gene>
void TourKernels<Gene>::measure(const Gene* tours, int count, Cost* lengths,
                                const gpu::Stream& stream) const {
  const Metric& metric = metric_.view();
  Batch batch{metric.size, static_cast<int>(tour_stride(metric.size) / kGenesPerLoad), 1, count, lengths};
  while (batch.lanes < kWarpSize && 2 * batch.lanes * kMinLoadsPerLane <= batch.loads) batch.lanes *= 2;

  if (!metric.is_euclidean_2d()) {
    launch_batch(measure_general<Gene>, batch, 0, stream, tours, batch, metric);
  } else if (integer_points_.size() == 0) {
    launch_euclidean_2d(tours, batch, RealEdges{metric.points, metric}, stream);
  } else if (metric.rounding == Rounding::kNearest) {
    launch_euclidean_2d(tours, batch, IntegerEdges<Rounding::kNearest>{integer_points_.data()}, stream);
  } else {
    launch_euclidean_2d(tours, batch, IntegerEdges<Rounding::kUp>{integer_points_.data()}, stream);
  }
}

template class TourKernels<std::uint16_t>;
template class TourKernels<std::uint32_t>;

}  // namespace Atoll::tsp
