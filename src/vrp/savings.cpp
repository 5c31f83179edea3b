#include "vrp/savings.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"
#include "geo/neighbours.hpp"
#include "vrp/split.hpp"

namespace Atoll::vrp {
namespace {

// More neighbours give better routes. Large instances get as many as this number of joins allows, and small
// ones, whose search soon forgets its start, a share of their customers.
constexpr int kJoins = 1'000'000;
constexpr int kCustomersPerNeighbour = 8;
constexpr int kMinNeighbours = 8;
constexpr int kMaxNeighbours = 100;

// Of the route that ends at `from` to the one that starts at `to`.
struct Join {
  int change;
  int from;
  int to;

  auto operator<=>(const Join&) const = default;
};

// Paths are joined as routes are, but know of no depot and no capacity.
enum class Chains { kRoutes, kPaths };

// Among these customers, of which there are two or more.
std::vector<Join> candidate_joins(const Prepared& prepared, const std::vector<int>& ends, Chains kind,
                                  int threads) {
  const Legs& legs = prepared.legs();
  const auto size = static_cast<int>(ends.size());
  const int count = std::min(
      std::clamp(std::min(kJoins / size, size / kCustomersPerNeighbour), kMinNeighbours, kMaxNeighbours),
      size - 1);
  std::vector<Join> joins(ends.size() * count);
  const auto add = [&](int index, int rank, int neighbour) {
    const int from = ends[index];
    const int to = ends[neighbour];
    const int saved = kind == Chains::kRoutes ? legs.cost(from, kDepot) + legs.cost(kDepot, to) : kMaxLeg;
    joins[std::size_t(index) * count + rank] = {legs.cost(from, to) - saved, from, to};
  };

  if (legs.metric.norm == geo::Norm::kMatrix) {
    parallel_for(threads, size, [&](std::int64_t index, int /*thread*/) {
      std::vector<std::pair<double, int>> others;
      for (int other = 0; other < size; ++other) {
        if (other != index) others.emplace_back(legs.length(ends[index], ends[other]), other);
      }
      std::ranges::nth_element(others, others.begin() + count - 1);
      for (int rank = 0; rank < count; ++rank) add(static_cast<int>(index), rank, others[rank].second);
    });
  } else {
    std::vector<geo::Position> positions(size);
    for (int index = 0; index < size; ++index) positions[index] = position_of(legs.metric, ends[index]);
    const geo::KdTree tree(positions);
    in_parallel(threads, [&](int thread) {
      std::vector<geo::KdTree::Match> nearest;
      const Range sites = block_range(size, threads, thread);
      for (int site = sites.begin; site < sites.end; ++site) {
        tree.nearest(site, {}, count, nearest);
        for (int rank = 0; rank < count; ++rank)
          add(tree.sites()[site].original, rank, tree.sites()[nearest[rank].site].original);
      }
    });
  }
  std::erase_if(joins, [](const Join& join) { return join.change > 0; });
  std::ranges::sort(joins);
  return joins;
}

// A route in the making. Begun at a time t up to `latest`, it ends at max(t + duration, earliest_end).
struct Chain {
  int first;
  int last;
  int load;
  Cost duration;
  Cost earliest_end;
  Cost latest;
};

class Savings {
 public:
  Savings(const Prepared& prepared, Chains kind)
      : prepared_(prepared), chains_(prepared.customers() + 1), links_(prepared.customers() + 1) {
    for (int customer = 1; customer <= prepared.customers(); ++customer) {
      const Needs& needs = prepared.needs(customer);
      chains_[customer] = {customer,
                           customer,
                           kind == Chains::kRoutes ? needs.demand : 0,
                           needs.service,
                           needs.opens + needs.service,
                           needs.closes};
    }
  }

  void try_join(int from, int to) {
    if (!is_end(from) || !is_end(to)) return;
    Chain front = chains_[from];
    Chain back = chains_[to];
    if (front.first == back.first || front.load + back.load > prepared_.capacity()) return;
    if (prepared_.is_reversible()) {
      if (front.last != from) std::swap(front.first, front.last);
      if (back.first != to) std::swap(back.first, back.last);
    }
    if (front.last != from || back.first != to) return;

    const Legs& legs = prepared_.legs();
    const int leg = legs.cost(from, to);
    const Chain joined{front.first,
                       back.last,
                       front.load + back.load,
                       front.duration + leg + back.duration,
                       std::max(front.earliest_end + leg + back.duration, back.earliest_end),
                       std::min(front.latest, back.latest - leg - front.duration)};
    if (prepared_.model().is_timed) {
      const int begins = legs.cost(kDepot, joined.first);
      const Cost returns =
          std::max(begins + joined.duration, joined.earliest_end) + legs.cost(joined.last, kDepot);
      if (front.earliest_end + leg > back.latest || begins > joined.latest ||
          returns > prepared_.needs(kDepot).closes)
        return;
    }
    chains_[joined.first] = chains_[joined.last] = joined;
    links_[from][links_[from][0] == kDepot ? 0 : 1] = to;
    links_[to][links_[to][0] == kDepot ? 0 : 1] = from;
  }

  Routes routes() const {
    Routes routes;
    for (int first = 1; first <= prepared_.customers(); ++first) {
      if (!is_end(first) || chains_[first].first != first) continue;
      Route& route = routes.emplace_back();
      for (int previous = kDepot, customer = first; customer != kDepot;) {
        route.push_back(customer);
        previous = std::exchange(customer, links_[customer][links_[customer][0] == previous ? 1 : 0]);
      }
    }
    return routes;
  }

  bool is_end(int customer) const { return links_[customer][1] == kDepot; }
  int load_at(int end) const { return chains_[end].load; }

 private:
  const Prepared& prepared_;
  std::vector<Chain> chains_;              // current at both ends of each
  std::vector<std::array<int, 2>> links_;  // to a customer's neighbours on its route
};

// In a cluster all neighbours are soon used up, so further rounds join the ends that are left.
Routes join_chains(const Prepared& prepared, Chains kind, int threads) {
  constexpr double kUsefulShrinkage = 0.9;
  Savings savings(prepared, kind);
  std::vector<int> ends(prepared.customers());
  std::iota(ends.begin(), ends.end(), 1);
  for (double before = kUnlimited;
       ends.size() > 1 && static_cast<double>(ends.size()) < kUsefulShrinkage * before;) {
    before = static_cast<double>(ends.size());
    for (const Join& join : candidate_joins(prepared, ends, kind, threads))
      savings.try_join(join.from, join.to);
    std::erase_if(ends, [&](int customer) { return !savings.is_end(customer); });
    const int lightest =
        savings.load_at(std::ranges::min(ends, {}, [&](int end) { return savings.load_at(end); }));
    std::erase_if(ends, [&](int end) { return savings.load_at(end) + lightest > prepared.capacity(); });
  }
  return savings.routes();
}

// Where legs to the depot cost most, the many routes that savings leaves half full are dear, and the search
// is slow to empty them.
bool wastes_vehicles(const Prepared& prepared, const Solution& solution) {
  constexpr double kNotableShare = 0.01;
  double to_depot = 0;
  for (const Route& route : solution.routes)
    to_depot += prepared.legs().cost(kDepot, route.front()) + prepared.legs().cost(route.back(), kDepot);
  const double needless = 1 - 1.0 * prepared.fewest_vehicles() / solution.vehicles();
  return needless * to_depot > kNotableShare * static_cast<double>(solution.cost);
}

}  // namespace

Solution first_solution(const Prepared& prepared, int threads) {
  Solution by_savings(join_chains(prepared, Chains::kRoutes, threads), prepared.legs());
  if (prepared.model().is_timed || !wastes_vehicles(prepared, by_savings)) return by_savings;
  Route order;
  for (const Route& path : join_chains(prepared, Chains::kPaths, threads))
    order.insert(order.end(), path.begin(), path.end());
  Solution by_split(split(prepared, order), prepared.legs());
  return by_split.cost < by_savings.cost ? by_split : by_savings;
}

}  // namespace Atoll::vrp
