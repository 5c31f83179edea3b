#include "tsp/regions/first_order.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cluster/blocks.hpp"
#include "cluster/threads.hpp"
#include "support/huge_pages.hpp"
#include "tsp/graph/candidate_graph.hpp"
#include "tsp/local/chained_search.hpp"
#include "tsp/local/greedy.hpp"
#include "tsp/regions/cells.hpp"

namespace Atoll::tsp {
namespace {

// If more than one city in this many has a fixed edge to another cell, cells say little about the tour.
constexpr int kCitiesPerCrossingEdge = 50;
// Strips are best about the root of this times as wide as the cities are apart.
constexpr double kSquaredStripWidth = 3;

// A chain is a longest path of fixed edges, and may be a single city. It lies in the cell of its head, which
// is one of its ends.
class FirstOrder {
 public:
  FirstOrder(const Graph& whole, int threads)
      : whole_(whole),
        metric_(whole.metric),
        threads_(threads),
        cell_of_(vector_in_huge_pages<int>(whole.cities)) {}

  Partition build(Random random) {
    find_chains();
    int count = divide_up(metric_.size, kFirstCellCities);
    assign_cells(count, random);
    if (has_many_crossing_edges()) assign_cells(count = 1, random);
    group_heads(count);
    const std::vector<int> cells = order_cells();

    std::vector<int> entries(cells.size());
    parallel_for(threads_, std::ssize(cells), [&](std::int64_t at, int /*thread*/) {
      entries[at] = entry_of(cells[at], cells[(at + cells.size() - 1) % cells.size()]);
    });
    std::vector<int> offsets{0};
    for (const int cell : cells) offsets.push_back(offsets.back() + sizes_[cell]);
    Cycle cycle = vector_in_huge_pages<int>(whole_.cities);
    parallel_for(threads_, std::ssize(cells), [&](std::int64_t at, int /*thread*/) {
      write_cell(cells[at], entries[at], &cycle[offsets[at]]);
    });
    const auto region_of = [&](int from, int to) {
      return whole_.is_fixed(from, to) ? Partition::kFrozen : cell_of_[from];
    };
    return {metric_, std::move(cycle), count, region_of, threads_};
  }

 private:
  // Calls visit(city) along the chain that has this end, and returns the other end.
  template <class Visit>
  int follow_chain(int end, Visit visit) const {
    visit(end);
    if (whole_.fixed == nullptr) return end;
    for (int previous = kNoCity, city = end;;) {
      const Neighbours fixed = whole_.fixed[city];
      const int next = fixed.high == previous ? fixed.low : fixed.high;
      if (next == kNoCity || next == end) return city;
      visit(next);
      previous = std::exchange(city, next);
    }
  }
  int far_end(int end) const {
    return follow_chain(end, [](int /*city*/) {});
  }

  // The lower end is the head, which is the dummy city only if that is alone.
  void find_chains() {
    chain_sizes_ = vector_in_huge_pages<int>(whole_.cities, whole_.fixed == nullptr ? 1 : 0);
    if (whole_.fixed == nullptr) return;
    for (int city = 0; city < whole_.cities; ++city) {
      if (whole_.fixed[city].low != kNoCity) continue;
      int size = 0;
      const int last = follow_chain(city, [&](int member) {
        ++size;
        if (member == metric_.dummy_city) dummy_head_ = std::min(dummy_head_, city);
      });
      if (city <= last) chain_sizes_[city] = size;
    }
    // Fixed edges that close a whole tour leave no end.
    if (std::ranges::max(chain_sizes_) == 0) chain_sizes_[0] = whole_.cities;
  }

  // A lone dummy city stands where city 0 does.
  int point_of(int city) const { return city == metric_.dummy_city ? 0 : city; }
  double distance(int one, int other) const { return metric_.between(point_of(one), point_of(other)); }

  void assign_cells(int count, const Random& random) {
    std::vector<geo::Position> sample(std::min(metric_.size, count * Cells::kSamplesPerCell));
    Random picks = random;
    for (geo::Position& point : sample) point = geo::position_of(metric_, picks.below(metric_.size));
    const Cells cells(std::move(sample), count, metric_.heights == nullptr, picks);
    for_each_block(threads_, whole_.cities, [&](Range mine) {
      for (int city = mine.begin; city < mine.end; ++city)
        cell_of_[city] = cells.cell_of(geo::position_of(metric_, point_of(city)));
    });
  }

  bool has_many_crossing_edges() const {
    int crossing = 0;
    for (int city = 0; whole_.fixed != nullptr && city < whole_.cities; ++city)
      crossing +=
          int{whole_.fixed[city].high != kNoCity && cell_of_[whole_.fixed[city].high] != cell_of_[city]};
    return crossing > whole_.cities / kCitiesPerCrossingEdge;
  }

  void group_heads(int count) {
    const int blocks = useful_threads(threads_, whole_.cities);
    std::vector heads_by_block(blocks, std::vector<std::vector<int>>(count));
    in_parallel(blocks, [&](int block) {
      const Range cities = block_range(whole_.cities, blocks, block);
      for (int city = cities.begin; city < cities.end; ++city) {
        if (chain_sizes_[city] > 0) heads_by_block[block][cell_of_[city]].push_back(city);
      }
    });
    heads_.resize(count);
    sizes_.resize(count);
    centres_.resize(count);
    parallel_for(threads_, count, [&](std::int64_t cell, int /*thread*/) {
      for (int block = 0; block < blocks; ++block) {
        const std::vector<int> heads = std::move(heads_by_block[block][cell]);
        heads_[cell].insert(heads_[cell].end(), heads.begin(), heads.end());
      }
      for (const int head : heads_[cell]) sizes_[cell] += chain_sizes_[head];
      if (!heads_[cell].empty()) centres_[cell] = central_head(heads_[cell]);
    });
    // The dummy city's chain may join the two ends of the route, far apart. It then serves as the way from
    // the cell of one to the cell of the other.
    if (dummy_head_ < metric_.size) {
      const int cell = cell_of_[far_end(dummy_head_)];
      if (cell != cell_of_[dummy_head_] && !heads_[cell].empty()) cell_before_dummy_ = cell;
    }
  }

  int central_head(const std::vector<int>& heads) const {
    geo::Position mean{};
    for (const int head : heads) {
      const geo::Position point = geo::position_of(metric_, point_of(head));
      for (int axis = 0; axis < 3; ++axis) mean[axis] += point[axis] / static_cast<double>(heads.size());
    }
    return nearest_head(heads, [&](int head) {
      const geo::Position point = geo::position_of(metric_, point_of(head));
      return std::abs(point[0] - mean[0]) + std::abs(point[1] - mean[1]) + std::abs(point[2] - mean[2]);
    });
  }

  template <class Distance>
  static int nearest_head(const std::vector<int>& heads, Distance distance_to) {
    std::pair best(geo::Box::kInfinity, heads.front());
    for (const int head : heads) best = std::min(best, std::pair(distance_to(head), head));
    return best.second;
  }

  // The cells that have chains, along a short tour of their centres.
  std::vector<int> order_cells() const {
    std::vector<int> cells;
    std::vector<int> centres;
    for (int cell = 0; cell < std::ssize(heads_); ++cell) {
      if (heads_[cell].empty()) continue;
      cells.push_back(cell);
      centres.push_back(point_of(centres_[cell]));
    }
    const auto index_of = [&](int cell) {
      return static_cast<int>(std::ranges::find(cells, cell) - cells.begin());
    };
    std::vector<Edge> fixed;
    if (cell_before_dummy_ != kNoCity)
      fixed.emplace_back(index_of(cell_before_dummy_), index_of(cell_of_[dummy_head_]));

    std::vector<int> order(cells.size());
    std::iota(order.begin(), order.end(), 0);
    if (order.size() > 3) {
      const CandidateGraph graph(metric_, centres, fixed, kCandidateGroup, 1);
      ChainedSearch search({graph.view()}, greedy_tour(graph.view()));
      search.descend_from_all();
      order = graph.from_graph(search.order());
    }
    if (!fixed.empty()) {
      std::rotate(order.begin(), std::ranges::find(order, fixed[0].second), order.end());
      if (order.back() != fixed[0].first) std::reverse(order.begin() + 1, order.end());
    }
    for (int& index : order) index = cells[index];
    return order;
  }

  // The end of a chain at which the tour enters the cell.
  int entry_of(int cell, int previous) const {
    if (cell_before_dummy_ == previous && cell == cell_of_[dummy_head_]) return far_end(dummy_head_);
    const int exit = nearest_head(heads_[previous], [&](int head) { return distance(head, centres_[cell]); });
    return nearest_head(heads_[cell], [&](int head) { return distance(head, exit); });
  }

  void write_cell(int cell, int entry, int* out) {
    const auto write = [&](int city) {
      *out++ = city;
      cell_of_[city] = cell;
    };
    const int entry_head = std::min(entry, follow_chain(entry, write));
    for (const int head : in_strips(heads_[cell])) {
      if (head != entry_head) follow_chain(head, write);
    }
  }

  // Up one strip and down the next, across the two widest axes.
  std::vector<int> in_strips(const std::vector<int>& heads) const {
    geo::Box box{geo::Box().high, geo::Box().low};
    for (const int head : heads) box.extend_to(geo::position_of(metric_, point_of(head)));
    const auto width = [&](int axis) { return box.high[axis] - box.low[axis]; };
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, std::greater(), width);
    const double area = width(axes[0]) * width(axes[1]);
    const double strip_width = std::sqrt(kSquaredStripWidth * area / static_cast<double>(heads.size()));

    std::vector<std::tuple<int, double, int>> keys;
    keys.reserve(heads.size());
    for (const int head : heads) {
      const geo::Position point = geo::position_of(metric_, point_of(head));
      const int strip =
          strip_width > 0 ? static_cast<int>((point[axes[1]] - box.low[axes[1]]) / strip_width) : 0;
      keys.emplace_back(strip, strip % 2 == 0 ? point[axes[0]] : -point[axes[0]], head);
    }
    std::ranges::sort(keys);
    std::vector<int> sorted(heads.size());
    std::ranges::transform(keys, sorted.begin(), [](const auto& key) { return std::get<2>(key); });
    return sorted;
  }

  const Graph& whole_;
  const Metric& metric_;
  int threads_;
  // For each city.
  std::vector<int> cell_of_;
  std::vector<int> chain_sizes_;  // 0 unless it is a head
  // For each cell.
  std::vector<std::vector<int>> heads_;
  std::vector<int> sizes_;
  std::vector<int> centres_;

  int dummy_head_ = geo::kMaxPlaces + 1;
  int cell_before_dummy_ = kNoCity;
};

}  // namespace

Partition first_partition(const Graph& whole, Random random, int threads) {
  return FirstOrder(whole, threads).build(random);
}

}  // namespace Atoll::tsp
