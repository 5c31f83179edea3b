// Takes runs to a GPU and their outcomes back, for the pools.
#pragma once

#include <cstring>
#include <unordered_map>
#include <vector>

#include "kernels/common/check.cuh"
#include "kernels/tsp/batch/run.hpp"

namespace Atoll::tsp {

// Device memory that only grows, since freeing it would wait for the other pools' kernels.
class DeviceScratch {
 public:
  // The content is lost.
  template <class T>
  T* reserve(std::size_t count) {
    const std::size_t bytes = count * sizeof(T);
    if (bytes > buffer_.size()) {
      buffer_ = {};
      buffer_ = gpu::DeviceBuffer<char>(bytes + bytes / kSpareOneIn);
    }
    return reinterpret_cast<T*>(buffer_.data());
  }

  // The items must live until the stream has been waited for.
  template <class T>
  T* upload(const std::vector<T>& items, const gpu::Stream& stream) {
    T* const copy = reserve<T>(items.size());
    stream.copy(copy, items.data(), items.size());
    return copy;
  }

 private:
  static constexpr std::size_t kSpareOneIn = 8;
  gpu::DeviceBuffer<char> buffer_;
};

// A run in device memory, with room for its outcome.
struct DeviceRun {
  RunSpec spec;
  int* order;
  RunStatistics* statistics;  // zero at first, which says that the run is incomplete
};

class RunTransfer {
 public:
  // The stream must outlive this object.
  explicit RunTransfer(const gpu::Stream& stream) : stream_(stream) {}

  // Queues the copies, and returns a device array that is valid until the next call.
  const DeviceRun* upload(const std::vector<RunSpec>& runs) {
    total_cities_ = 0;
    for (const RunSpec& run : runs) total_cities_ += run.graph.cities;
    int* order = orders_.reserve<int>(total_cities_);
    RunStatistics* statistics = statistics_.reserve<RunStatistics>(runs.size());
    stream_.zero_bytes(statistics, runs.size() * sizeof(RunStatistics));
    runs_.clear();
    for (const RunSpec& run : upload_arrays(runs)) {
      runs_.push_back({run, order, statistics++});
      order += run.graph.cities;
    }
    return device_runs_.upload(runs_, stream_);
  }

  // Waits for the stream. There must be at least one run.
  std::vector<RunOutcome> download() const {
    stream_.wait();
    const std::vector<RunStatistics> statistics = gpu::download(runs_[0].statistics, runs_.size(), stream_);
    const std::vector<int> cities = gpu::download(runs_[0].order, total_cities_, stream_);
    std::vector<RunOutcome> outcomes;
    for (std::size_t index = 0; index < runs_.size(); ++index) {
      const int* const first = cities.data() + (runs_[index].order - runs_[0].order);
      outcomes.push_back({statistics[index], {first, first + runs_[index].spec.graph.cities}});
    }
    return outcomes;
  }

 private:
  // Returns a copy of the run whose arrays are those that move(array, count) returns.
  template <class Move>
  static RunSpec with_arrays_moved(RunSpec run, Move move) {
    Graph& graph = run.graph;
    Metric& metric = graph.metric;
    const std::size_t cities = graph.cities;
    const std::size_t size = metric.size;
    metric.points = move(metric.points, size);
    metric.heights = move(metric.heights, size);
    metric.matrix = move(metric.matrix, size * size);
    graph.candidates = move(graph.candidates, cities * kCandidates);
    graph.candidate_distances = move(graph.candidate_distances, cities * kCandidates);
    graph.fixed = move(graph.fixed, cities);
    run.entropy = move(run.entropy, run.population + 1);
    run.warm_start = move(run.warm_start, cities);
    run.immigrant = move(run.immigrant, cities);
    return run;
  }

  // Sends all arrays in one copy. Runs of one instance share theirs.
  std::vector<RunSpec> upload_arrays(const std::vector<RunSpec>& runs) {
    constexpr std::size_t kAlignment = 32;  // a memory sector, which a group of candidates fills
    struct Placed {
      std::size_t offset;
      std::size_t bytes;
    };
    std::unordered_map<const void*, Placed> placed;
    std::size_t total = 0;
    for (const RunSpec& run : runs) {
      with_arrays_moved(run, [&](const auto* array, std::size_t count) {
        const std::size_t bytes = count * sizeof(*array);
        if (array != nullptr && placed.try_emplace(array, Placed{total, bytes}).second) {
          total += round_up(bytes, kAlignment);
        }
        return array;
      });
    }
    staging_.resize(total);
    for (const auto& [array, place] : placed) std::memcpy(&staging_[place.offset], array, place.bytes);
    const char* const base = arrays_.upload(staging_, stream_);

    std::vector<RunSpec> moved;
    moved.reserve(runs.size());
    for (const RunSpec& run : runs) {
      moved.push_back(with_arrays_moved(run, [&](const auto* array, std::size_t /*count*/) {
        return array == nullptr ? array : reinterpret_cast<decltype(array)>(base + placed.at(array).offset);
      }));
    }
    return moved;
  }

  const gpu::Stream& stream_;
  std::vector<char> staging_;
  std::vector<DeviceRun> runs_;
  std::size_t total_cities_ = 0;
  DeviceScratch arrays_;
  DeviceScratch device_runs_;
  DeviceScratch orders_;
  DeviceScratch statistics_;
};

}  // namespace Atoll::tsp
