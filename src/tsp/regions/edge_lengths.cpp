#include "tsp/regions/edge_lengths.hpp"

#include <bit>
#include <cmath>
#include <mutex>

#include "cluster/blocks.hpp"

namespace Atoll::tsp {

EdgeLengths::EdgeLengths(const Graph& whole, const Cycle& cycle, int threads) {
  std::mutex mutex;
  for_each_block(threads, whole.cities, [&](Range edges) {
    EdgeLengths part;
    for_each_edge(whole.metric, cycle, edges, [&](int /*position*/, int from, int to) {
      const Cost length = whole.metric(from, to);
      part.total_ += length;
      if (length <= 0 || whole.is_fixed(from, to)) return;
      Bin& bin = part.bins_[std::bit_width(static_cast<std::uint64_t>(length))];
      bin = {bin.edges + 1, bin.length + length};
    });
    const std::lock_guard lock(mutex);
    total_ += part.total_;
    for (std::size_t i = 0; i < bins_.size(); ++i)
      bins_[i] = {bins_[i].edges + part.bins_[i].edges, bins_[i].length + part.bins_[i].length};
  });
}

int EdgeLengths::long_edges() const {
  Cost missing = 0;
  for (const Bin& bin : bins_) missing += bin.length / 2;
  int edges = 0;
  for (auto bin = bins_.rbegin(); missing > 0; missing -= bin++->length) {
    const double share =
        missing < bin->length ? static_cast<double>(missing) / static_cast<double>(bin->length) : 1;
    edges += static_cast<int>(std::ceil(share * bin->edges));
  }
  return edges;
}

}  // namespace Atoll::tsp
