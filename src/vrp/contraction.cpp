#include "vrp/contraction.hpp"

#include <algorithm>
#include <utility>

namespace Atoll::vrp {
namespace {

// For the pieces' customers in turn. Each piece keeps its first and its last.
std::vector<char> choose_kept(const geo::Metric& metric, std::span<const Piece> pieces, int centre) {
  std::size_t customers = 0;
  for (const Piece& piece : pieces) customers += piece.customers.size();
  const std::size_t room = kMaxPositions - pieces.size();
  std::vector<char> is_kept(customers, customers <= room ? 1 : 0);
  if (customers <= room) return is_kept;

  std::vector<std::pair<double, int>> distances;
  distances.reserve(customers);
  for (const Piece& piece : pieces) {
    for (const int customer : piece.customers) {
      const bool is_outermost = customer == piece.customers.front() || customer == piece.customers.back();
      distances.emplace_back(is_outermost ? -1 : metric.between(centre, customer), distances.size());
    }
  }
  std::ranges::nth_element(distances, distances.begin() + static_cast<std::ptrdiff_t>(room));
  for (const auto& [distance, index] : std::span(distances).first(room)) is_kept[index] = 1;
  return is_kept;
}

// The customer before them then takes until the arrival at the one after.
void hide(const Prepared& prepared, int before, std::span<const int> customers, int after, Needs& of_before,
          Needs& of_after) {
  of_before.demand += prepared.load_of(customers);
  if (!prepared.model().is_timed) return;
  int earliest = of_before.opens + of_before.service;
  const auto travel = [&](int to) {
    const int leg = prepared.legs().cost(std::exchange(before, to), to);
    of_before.service += leg;
    earliest += leg;
  };
  for (const int customer : customers) {
    const Needs& needs = prepared.needs(customer);
    travel(customer);
    of_before.closes = std::min(of_before.closes, needs.closes - of_before.service);
    of_before.service += needs.service;
    earliest = std::max(earliest, needs.opens) + needs.service;
  }
  travel(after);
  of_after.opens = std::max(of_after.opens, earliest);
}

}  // namespace

Contraction::Contraction(const Prepared& prepared, std::span<const Piece> pieces, int centre,
                         Region& region) {
  const std::vector<char> is_kept = choose_kept(prepared.legs().metric, pieces, centre);
  // Since pieces keep their outermost customers, a hidden neighbour in this order is one on the route.
  const auto is_pinned = [&](std::size_t index) {
    return (index > 0 && is_kept[index - 1] == 0) || (index + 1 < is_kept.size() && is_kept[index + 1] == 0);
  };
  region.routes = static_cast<int>(pieces.size());
  region.surplus_routes = static_cast<int>(std::ranges::count(pieces, true, &Piece::is_surplus));
  region.customers = region.movable = 0;
  for (std::size_t index = 0; index < is_kept.size(); ++index) {
    region.customers += is_kept[index];
    region.movable += is_kept[index] != 0 && !is_pinned(index) ? 1 : 0;
  }
  hidden_.resize(region.customers - region.movable);

  std::size_t index = 0;
  int next_movable = 0;
  int next_pinned = region.movable;
  for (int route = 0; route < region.routes; ++route) {
    const Piece& piece = pieces[route];
    region.limits[route] = piece.limits;
    region.place[region.start(route)] = piece.before;
    region.place[region.end(route)] = piece.after;
    int last = region.start(route);
    for (std::size_t at = 0, run = 0; at < piece.customers.size(); ++at, ++index) {
      if (is_kept[index] == 0) continue;
      const int node = is_pinned(index) ? next_pinned++ : next_movable++;
      region.place[node] = piece.customers[at];
      region.needs[node] = prepared.needs(piece.customers[at]);
      region.successors.of[last] = node;
      region.is_locked[last] = run < at;
      if (run < at) {
        const Hidden& hidden =
            hidden_[last - region.movable] = {node, piece.customers.subspan(run, at - run)};
        hide(prepared, region.place[last], hidden.customers, region.place[node], region.needs[last],
             region.needs[node]);
      }
      last = node;
      run = at + 1;
    }
    region.successors.of[last] = region.end(route);
    region.is_locked[last] = false;
  }
}

Route Contraction::expand(const Region& region, const Successors& successors, int route) const {
  const auto between = [&](int from, int to) {
    const bool is_locked =
        region.movable <= from && from < region.customers && hidden_[from - region.movable].next == to;
    return is_locked ? hidden_[from - region.movable].customers : std::span<const int>();
  };
  Route customers;
  for (int last = region.start(route), node = 0; (node = successors.of[last]) < region.customers;
       last = node) {
    const std::span<const int> onwards = between(last, node);
    const std::span<const int> backwards = between(node, last);
    customers.insert(customers.end(), onwards.begin(), onwards.end());
    customers.insert(customers.end(), backwards.rbegin(), backwards.rend());
    customers.push_back(region.place[node]);
  }
  return customers;
}

}  // namespace Atoll::vrp
