#include "tsp/regions/partition.hpp"

#include <algorithm>
#include <utility>

#include "cluster/threads.hpp"
#include "support/huge_pages.hpp"
#include "tsp/graph/candidates.hpp"
#include "tsp/regions/cells.hpp"

namespace Atoll::tsp {
namespace {

// So many free edges tell which share is free, and how long a coarse pass's are, to within a few percent.
constexpr int kMinSampledEdges = 1024;

// The positions of `count` evenly spaced edges, or of all if there are fewer.
std::vector<int> sample_edges(const Cycle& cycle, std::int64_t count) {
  const std::int64_t edges = std::ssize(cycle) - 1;
  std::vector<int> positions(std::min(count, edges));
  for (std::int64_t i = 0; i < std::ssize(positions); ++i)
    positions[i] = static_cast<int>(i * edges / std::ssize(positions));
  return positions;
}

// The length that about one in `coarseness` of the edges exceed.
Cost coarse_length(const Graph& whole, const Cycle& cycle, int coarseness) {
  std::vector<Cost> lengths;
  for (const int at : sample_edges(cycle, std::int64_t{kMinSampledEdges} * coarseness))
    lengths.push_back(whole.removable_length(cycle[at], cycle[at + 1]));
  const auto nth = lengths.begin() + std::ssize(lengths) / coarseness;
  std::ranges::nth_element(lengths, nth, std::greater());
  return *nth;
}

}  // namespace

Partition::Partition(const Metric& metric, Cycle cycle, int regions,
                     const std::function<int(int, int)>& region_of, int threads)
    : cycle_(std::move(cycle)), paths_of_(regions) {
  const auto append = [](std::vector<Path>& paths, const Path& path) {
    const bool continues =
        !paths.empty() && paths.back().last == path.first && paths.back().region == path.region;
    if (continues) {
      paths.back().last = path.last;
    } else {
      paths.push_back(path);
    }
  };
  std::vector<std::vector<Path>> by_thread(threads);
  in_parallel(threads, [&](int thread) {
    std::vector<Path> paths;
    const Range edges = block_range(std::ssize(cycle_) - 1, threads, thread);
    for_each_edge(metric, cycle_, edges, [&](int at, int from, int to) {
      const int region = region_of(from, to);
      if (region != kFrozen) append(paths, {at, at + 1, region});
    });
    by_thread[thread] = std::move(paths);
  });
  for (const std::vector<Path>& paths : by_thread) {
    for (const Path& path : paths) append(paths_, path);
  }
  for (int path = 0; path < std::ssize(paths_); ++path) paths_of_[paths_[path].region].push_back(path);
}

std::vector<int> Partition::path_offsets(int region) const {
  std::vector<int> offsets{0};
  for (const int path : paths_of_[region]) offsets.push_back(offsets.back() + paths_[path].cities());
  return offsets;
}

std::vector<int> Partition::cities_of(int region) const {
  std::vector<int> cities;
  for (const int path : paths_of_[region])
    cities.insert(cities.end(), &cycle_[paths_[path].first], &cycle_[paths_[path].last] + 1);
  return cities;
}

Partition partition_by_cells(const Graph& whole, const Cycle& cycle, int cities, int coarseness,
                             Random random, int threads) {
  // The closing edge is frozen, so each pass begins elsewhere.
  const auto start = cycle.begin() + random.below(whole.cities);
  Cycle turned;
  reserve_huge_pages(turned, cycle.size());
  turned.insert(turned.end(), start, cycle.end());
  turned.insert(turned.end(), cycle.begin(), start);

  const Cost min_length = coarseness > 1 ? coarse_length(whole, turned, coarseness) : 0;
  const auto is_free = [&](int from, int to) {
    return !whole.is_fixed(from, to) && (coarseness == 1 || whole.metric(from, to) > min_length);
  };
  const auto position_of_edge = [&](int from, int to) {
    return geo::position_of(whole.metric, from == whole.metric.dummy_city ? to : from);
  };

  const std::int64_t wanted = std::int64_t{whole.cities} * Cells::kSamplesPerCell / cities;
  const std::vector<int> sampled = sample_edges(turned, wanted + std::int64_t{kMinSampledEdges} * coarseness);
  std::vector<geo::Position> sample;
  for (const int at : sampled) {
    if (is_free(turned[at], turned[at + 1])) sample.push_back(position_of_edge(turned[at], turned[at + 1]));
  }
  const std::int64_t free_edges = std::int64_t{whole.cities} * std::ssize(sample) / std::ssize(sampled);
  const auto count = static_cast<int>(std::max<std::int64_t>(1, (free_edges + cities / 2) / cities));
  const Cells cells(std::move(sample), count, whole.metric.heights == nullptr, random);
  const auto region_of = [&](int from, int to) {
    return is_free(from, to) ? cells.cell_of(position_of_edge(from, to)) : Partition::kFrozen;
  };
  return {whole.metric, std::move(turned), count, region_of, threads};
}

}  // namespace Atoll::tsp
