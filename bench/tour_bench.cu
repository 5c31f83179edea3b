// Edges a second of the tour-length kernel, beside a naive kernel that gives each tour one thread.
#include <benchmark/benchmark.h>

#include <cmath>
#include <vector>

#include "kernels/common/check.cuh"
#include "kernels/tsp/tour_kernels.hpp"

namespace Atoll::tsp {
namespace {

using Gene = std::uint16_t;
constexpr std::size_t kGenes = std::size_t{1} << 30;  // far more than the L2 cache holds

__global__ void thread_per_tour(const Gene* tours, int count, std::size_t stride, Metric metric,
                                Cost* lengths) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const Gene* const tour = tours + index * stride;
  Cost length = 0;
  for (int at = 0; at < metric.size; ++at)
    length += metric.euclidean_2d_cost(metric.points[tour[at]], metric.points[tour[at + 1]]);
  lengths[index] = length;
}

void measure(benchmark::State& state, bool integer, bool baseline) {
  if (gpu::survey().devices.empty()) return state.SkipWithError("no GPU");
  gpu::select(0);
  const auto cities = static_cast<int>(state.range(0));
  std::vector<Point> points(cities);
  Random random({1}, 0, Purpose::kData);
  for (Point& point : points)
    point = {random.below(500'000) + (integer ? 0 : 0.25), 1.0 * random.below(500'000)};
  Metric metric;
  metric.size = cities;
  metric.points = points.data();

  const std::size_t stride = tour_stride(cities);
  const auto count = static_cast<int>(kGenes / stride);
  const gpu::Stream stream;
  const gpu::DeviceBuffer<Gene> tours(count * stride);
  const gpu::DeviceBuffer<Cost> lengths(count);
  const geo::DeviceMetric uploaded(metric);
  const TourKernels<Gene> kernels(metric);
  kernels.draw({1}, 0, count, tours.data(), stream);
  const auto launch = [&](bool naive) {
    if (!naive) return kernels.measure(tours.data(), count, lengths.data(), stream);
    gpu::launch(thread_per_tour, {divide_up(count, 128), 128}, stream, tours.data(), count, stride,
                uploaded.view(), lengths.data());
  };
  const auto lengths_by = [&](bool naive) {
    launch(naive);
    return lengths.download(stream);
  };
  if (lengths_by(true) != lengths_by(false)) return state.SkipWithError("the kernels disagree");

  gpu::Event before;
  gpu::Event after;
  for (auto _ : state) {
    before.record(stream);
    launch(baseline);
    after.record(stream);
    stream.wait();
    state.SetIterationTime(after.seconds_since(before));
  }
  state.counters["edges"] = {1.0 * count * cities, benchmark::Counter::kIsIterationInvariantRate};
}

void sizes(benchmark::internal::Benchmark* run) {
  run->Arg(50)->Arg(1000)->Arg(13'509)->UseManualTime()->Iterations(10)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(measure, integer_coordinates, true, false)->Apply(sizes);
BENCHMARK_CAPTURE(measure, real_coordinates, false, false)->Apply(sizes);
BENCHMARK_CAPTURE(measure, thread_per_tour, true, true)->Apply(sizes);

}  // namespace
}  // namespace Atoll::tsp

BENCHMARK_MAIN();
