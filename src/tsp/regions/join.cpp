#include "tsp/regions/join.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "cluster/threads.hpp"
#include "engine/evolution/permutation.hpp"
#include "support/huge_pages.hpp"
#include "tsp/graph/disjoint_sets.hpp"

namespace Atoll::tsp {
namespace {

// Gap g lies before the partition's path g, and includes the cities at which the paths beside it end. The
// joined cycle consists of segments, of which the gaps are the first. Segment s has the ends 2s and 2s + 1.
int end_before_path(int path) { return 2 * path + 1; }
int end_after_path(int path) { return 2 * path + 2; }
int segment_of(int end) { return end / 2; }

// A path of a region's new tour: its indices in the order, and the ends of the gaps that it links.
struct NewPath {
  int first;
  int last;
  int first_end;
  int last_end;
};

// Returns nothing if the order, which must be a permutation, lacks one of the region's fixed edges.
std::optional<std::vector<NewPath>> new_paths(const Partition& partition, const RegionTour& tour) {
  const std::vector<int>& order = tour.order;
  const std::vector<int> offsets = partition.path_offsets(tour.region);
  std::vector<int> end_at(order.size());  // 0 for a city inside a path
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    end_at[offsets[i]] = end_before_path(partition.paths_of(tour.region)[i]);
    end_at[offsets[i + 1] - 1] = end_after_path(partition.paths_of(tour.region)[i]);
  }
  std::vector<NewPath> paths;
  int first = 0;
  for (int next_city = 0; first < std::ssize(order) && order[first] == next_city;) {
    int last = first + 1;
    while (last < std::ssize(order) && end_at[order[last]] == 0) ++last;
    if (last == std::ssize(order)) return std::nullopt;
    paths.push_back({first, last, end_at[order[first]], end_at[order[last]]});
    next_city = order[last] + (paths.back().last_end % 2 == 0 ? 1 : -1);
    first = last + 1;
  }
  return first == std::ssize(order) ? std::optional(std::move(paths)) : std::nullopt;
}

const NewPath& path_with_edge(const std::vector<NewPath>& paths, int edge) {
  return *std::ranges::lower_bound(paths, edge, {}, &NewPath::last);
}

// An exchange, with a gap on each of the two paths that it would join.
struct Offer {
  Exchange exchange;
  int one_gap;
  int other_gap;
};

// A region whose tour has changed.
struct Change {
  const RegionTour* tour;
  std::vector<NewPath> paths = {};
  std::vector<int> cities = {};  // in the new order
  std::vector<Offer> offers = {};
  std::vector<Exchange> chosen = {};  // of its exchanges
};

class Joiner {
 public:
  Joiner(const Partition& partition, const std::vector<RegionTour>& tours, int threads)
      : partition_(partition), gaps_(static_cast<int>(partition.paths().size()) + 1), threads_(threads) {
    for (const RegionTour& tour : tours) {
      if (!tour.order.empty()) changes_.push_back({&tour});
    }
    parallel_for(threads, std::ssize(changes_), [&](std::int64_t index, int /*thread*/) {
      Change& change = changes_[index];
      change.paths = new_paths(partition, *change.tour).value();
      const std::vector<int> cities = partition.cities_of(change.tour->region);
      change.cities = change.tour->order;
      for (int& city : change.cities) city = cities[city];
      const auto gap_at = [&](int edge) { return segment_of(path_with_edge(change.paths, edge).first_end); };
      for (const Exchange& exchange : change.tour->exchanges)
        change.offers.push_back({exchange, gap_at(exchange.one), gap_at(exchange.other)});
    });
  }

  Cycle join() {
    // One region alone leaves no subtour, so this ends.
    while (true) {
      DisjointSets subtours = find_subtours();
      choose_exchanges(subtours);
      if (!revert_split_regions(subtours)) break;
    }
    link_segments();
    return copy_segments();
  }

 private:
  std::vector<bool> changed_regions() const {
    std::vector<bool> changed(partition_.regions());
    for (const Change& change : changes_) changed[change.tour->region] = true;
    return changed;
  }

  // As sets of gaps.
  DisjointSets find_subtours() const {
    DisjointSets subtours(gaps_);
    const std::vector<bool> changed = changed_regions();
    for (int path = 0; path < gaps_ - 1; ++path) {
      if (!changed[partition_.paths()[path].region]) subtours.unite(path, path + 1);
    }
    for (const Change& change : changes_) {
      for (const NewPath& path : change.paths)
        subtours.unite(segment_of(path.first_end), segment_of(path.last_end));
    }
    return subtours;
  }

  void choose_exchanges(DisjointSets& subtours) {
    std::vector<std::pair<Offer, std::size_t>> useful;  // each with the index of its change
    std::vector<Cost> gains;
    for (Change& change : changes_) {
      for (const Offer& offer : change.offers) {
        if (subtours.find(offer.one_gap) != subtours.find(offer.other_gap))
          useful.emplace_back(offer, gains.size());
      }
      gains.push_back(change.tour->gain);
      change.chosen.clear();
    }
    std::ranges::stable_sort(useful, {}, [](const auto& entry) { return entry.first.exchange.cost; });
    for (const auto& [offer, change] : useful) {
      if (offer.exchange.cost > gains[change] || !subtours.unite(offer.one_gap, offer.other_gap)) continue;
      gains[change] -= std::max<Cost>(offer.exchange.cost, 0);
      changes_[change].chosen.push_back(offer.exchange);
    }
  }

  // While subtours remain, some changed regions have paths in two of them. Reverts the third of those that
  // gained least, and returns whether there were any.
  bool revert_split_regions(DisjointSets& subtours) {
    const auto is_in_one_subtour = [&](const Change& change) {
      const auto subtour_of = [&](const NewPath& path) { return subtours.find(segment_of(path.first_end)); };
      return std::ranges::count(change.paths, subtour_of(change.paths[0]), subtour_of) ==
             std::ssize(change.paths);
    };
    const auto split = std::stable_partition(changes_.begin(), changes_.end(), is_in_one_subtour);
    const auto count = changes_.end() - split;
    std::ranges::stable_sort(split, changes_.end(), std::greater(),
                             [](const Change& change) { return change.tour->gain; });
    changes_.erase(changes_.end() - divide_up<std::ptrdiff_t>(count, 3), changes_.end());
    return count > 0;
  }

  // Returns the segment's first end.
  int add_segment(const std::vector<int>& cities, int begin, int end) {
    segments_.push_back(std::span(cities).subspan(begin, end - begin));
    links_.resize(2 * segments_.size());
    return static_cast<int>(links_.size()) - 2;
  }

  void link(int one_end, int other_end) {
    links_[one_end] = other_end;
    links_[other_end] = one_end;
  }

  void link_segments() {
    const std::vector<Partition::Path>& paths = partition_.paths();
    const Cycle& cycle = partition_.cycle();
    for (int gap = 0; gap < gaps_; ++gap) {
      add_segment(cycle, gap > 0 ? paths[gap - 1].last : 0,
                  gap < gaps_ - 1 ? paths[gap].first + 1 : static_cast<int>(cycle.size()));
    }
    const std::vector<bool> changed = changed_regions();
    for (int path = 0; path < gaps_ - 1; ++path) {
      if (changed[paths[path].region]) continue;
      const int front = add_segment(cycle, paths[path].first + 1, paths[path].last);
      link(front, end_before_path(path));
      link(front + 1, end_after_path(path));
    }
    for (const Change& change : changes_) link_new_paths(change);
  }

  // The inside of each path is a segment, or several where exchanges cut it.
  void link_new_paths(const Change& change) {
    std::vector<int> cuts;
    for (const Exchange& exchange : change.chosen) cuts.insert(cuts.end(), {exchange.one, exchange.other});
    std::ranges::sort(cuts);
    std::vector<int> end_before_cut;  // the end after the cut is the next number
    for (const NewPath& path : change.paths) {
      const auto front = static_cast<int>(links_.size());
      int begin = path.first + 1;
      while (end_before_cut.size() < cuts.size() && cuts[end_before_cut.size()] < path.last) {
        const int end = cuts[end_before_cut.size()] + 1;
        end_before_cut.push_back(add_segment(change.cities, begin, end) + 1);
        begin = end;
      }
      link(add_segment(change.cities, begin, path.last) + 1, path.last_end);
      link(front, path.first_end);
    }
    const auto end_before = [&](int edge) {
      return end_before_cut[std::ranges::lower_bound(cuts, edge) - cuts.begin()];
    };
    for (const Exchange& exchange : change.chosen) {
      const int crossed = int{exchange.crossed != 0};
      link(end_before(exchange.one), end_before(exchange.other) + crossed);
      link(end_before(exchange.one) + 1, end_before(exchange.other) + 1 - crossed);
    }
  }

  // Follows the links from the first gap to the last.
  Cycle copy_segments() const {
    struct Visit {
      int entry;  // an end
      int position;
    };
    std::vector<Visit> visits(segments_.size());
    Visit next{0, 0};
    for (Visit& visit : visits) {
      visit = next;
      next = {links_[visit.entry ^ 1],
              visit.position + static_cast<int>(segments_[segment_of(visit.entry)].size())};
    }
    Cycle cycle = vector_in_huge_pages<int>(partition_.cycle().size());
    in_parallel(threads_, [&](int thread) {
      const Range mine = block_range(std::ssize(visits), threads_, thread);
      for (const Visit& visit : std::span(visits).subspan(mine.begin, mine.size())) {
        const std::span<const int> cities = segments_[segment_of(visit.entry)];
        if (visit.entry % 2 == 0) {
          std::ranges::copy(cities, cycle.begin() + visit.position);
        } else {
          std::ranges::reverse_copy(cities, cycle.begin() + visit.position);
        }
      }
    });
    return cycle;
  }

  const Partition& partition_;
  int gaps_;
  int threads_;
  std::vector<Change> changes_;
  std::vector<std::span<const int>> segments_;
  std::vector<int> links_;  // for each end, the end that it meets
};

}  // namespace

Cycle join_regions(const Partition& partition, const std::vector<RegionTour>& tours, int threads) {
  return Joiner(partition, tours, threads).join();
}

bool fits_partition(const RegionTour& tour, const Partition& partition) {
  if (tour.region < 0 || tour.region >= partition.regions()) return false;
  if (tour.gain < 0 || tour.gain > kLongestTour || tour.evaluations < 0) return false;
  if (tour.order.empty()) return true;
  const int cities = partition.path_offsets(tour.region).back();
  if (std::ssize(tour.order) != cities || !is_permutation(tour.order.data(), cities)) return false;
  const std::optional<std::vector<NewPath>> paths = new_paths(partition, tour);
  if (!paths) return false;
  std::vector<bool> used(cities);
  for (const Exchange& exchange : tour.exchanges) {
    for (const int edge : {exchange.one, exchange.other}) {
      if (edge < 0 || edge >= cities || used[edge] || path_with_edge(*paths, edge).last == edge) return false;
      used[edge] = true;
    }
    if (exchange.cost < -kLongestTour) return false;
  }
  return true;
}

}  // namespace Atoll::tsp
