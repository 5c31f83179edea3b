#include "vrp/partition.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "cluster/threads.hpp"
#include "vrp/groups.hpp"

namespace Atoll::vrp {
namespace {

constexpr int kSparesPerRegion = 2;

bool is_whole(const Piece& piece) { return piece.before == kDepot && piece.after == kDepot; }

// A device takes as long for a few more regions than it runs at once as for twice as many.
int groups_for(const Solution& solution, int trials) {
  constexpr double kMaxCrowding = 1.25;
  const double usual = usual_groups(solution);
  return trials < usual && usual <= kMaxCrowding * trials ? trials : static_cast<int>(std::ceil(usual));
}

bool stands(Cost attempt, const Region& region, const Outcome& outcome) {
  for (int route = 0; route < region.surplus_routes; ++route) {
    if (outcome.successors.of[region.start(route)] != region.end(route)) return false;
  }
  return attempt + outcome.change <= 0;
}

// Any of their customers, but a surplus route's if the first is one.
int draw_centre(std::span<const Piece> routes, Draws draws) {
  if (routes.front().is_surplus) routes = routes.first(1);
  int customers = 0;
  for (const Piece& route : routes) customers += route.positions() - 1;
  const Piece* route = routes.data();
  int at = draws.below(customers);
  for (; at >= std::ssize(route->customers); ++route) at -= route->positions() - 1;
  return route->customers[at];
}

// Keeps the indices beside their routes.
void put_surplus_first(std::vector<int>& indices, std::vector<Piece>& routes) {
  for (std::size_t slot = 0, first = 0; slot < indices.size(); ++slot) {
    if (!routes[slot].is_surplus) continue;
    std::swap(indices[slot], indices[first]);
    std::swap(routes[slot], routes[first++]);
  }
}

}  // namespace

Partition::Partition(const Prepared& prepared, const Solution& solution, const Cutting& cutting,
                     Random random, int threads)
    : prepared_(&prepared) {
  std::vector<bool> is_surplus(solution.routes.size());
  for (const int route : solution.surplus_routes(cutting.fleet)) is_surplus[route] = true;
  for (int route = 0; route < solution.vehicles(); ++route) {
    const std::size_t first = pieces_.size();
    cut_route(prepared, solution.routes[route], random, pieces_);
    for (Piece& piece : std::span(pieces_).subspan(first)) piece.is_surplus = is_surplus[route];
  }
  for (std::vector<int>& indices :
       group_pieces(prepared.legs().metric, pieces_, groups_for(solution, cutting.trials), random, threads)) {
    Group& group = groups_.emplace_back(Group{std::move(indices), {}, random.bits()});
    for (const int piece : group.indices) group.routes.push_back(pieces_[piece]);
  }

  int spare_vehicles = cutting.fleet - solution.vehicles();
  if (spare_vehicles < 0) return;
  for (Group& group : groups_) {
    if (random.chance(cutting.chance_to_dissolve)) attempt_to_dissolve(group, random);
  }
  if (cutting.donor != nullptr) attempt_grafts(*cutting.donor, spare_vehicles, threads);
  add_spares(spare_vehicles, random);
}

// Annealing seldom empties a route, since nothing is saved until its last customer has gone.
void Partition::attempt_to_dissolve(Group& group, Random& random) const {
  Piece& chosen = group.routes[random.below(static_cast<int>(group.routes.size()))];
  Cost room = -chosen.limits.capacity;
  for (const Piece& piece : group.routes) room += piece.limits.capacity - prepared_->load_of(piece.customers);
  if (room < 0 || group.routes.size() == 1 || !is_whole(chosen)) return;
  chosen.is_surplus = true;
  group.attempt = Cost{kToll} * std::ssize(chosen.customers);
}

// Where there are no vehicles for the added routes, the least of what remains is surplus.
void Partition::attempt_grafts(const Solution& donor, int& spare_vehicles, int threads) {
  const Donor source(*prepared_, donor);
  parallel_for(threads, regions(), [&](std::int64_t index, int /*thread*/) {
    Group& group = groups_[index];
    const auto routes = static_cast<int>(group.routes.size());
    if (!group.attempt && std::ranges::all_of(group.routes, is_whole))
      group.graft = source.graft(group.routes, std::min(kMaxRoutes - routes, routes), Draws(group.seed));
  });
  for (Group& group : groups_) {
    if (!group.graft) continue;
    const Graft& graft = *group.graft;
    std::vector<std::pair<std::size_t, std::size_t>> by_size;
    for (std::size_t slot = 0; slot < graft.remains.size(); ++slot) {
      group.routes[slot].customers = graft.remains[slot];
      by_size.emplace_back(graft.remains[slot].size(), slot);
    }
    for (const Route& route : graft.added) group.routes.push_back(whole_route(*prepared_, route));
    const int granted = std::min(static_cast<int>(graft.added.size()), spare_vehicles);
    spare_vehicles -= granted;
    std::ranges::sort(by_size);
    Cost& cost = group.attempt.emplace(graft.change);
    for (const auto& [size, slot] : std::span(by_size).first(graft.added.size() - granted)) {
      group.routes[slot].is_surplus = true;
      cost += Cost{kToll} * static_cast<Cost>(size);
    }
  }
}

void Partition::add_spares(int vehicles, Random& random) {
  const int first = random.below(regions());
  for (int spare = 0; spare < std::min(vehicles, kSparesPerRegion * regions()); ++spare) {
    Group& group = groups_[(first + spare) % regions()];
    if (!group.attempt) group.routes.push_back(whole_route(*prepared_, {}));
  }
}

void Partition::describe(int model, std::span<Region> regions, int threads) {
  parallel_for(threads, std::ssize(groups_), [&](std::int64_t index, int /*thread*/) {
    Group& group = groups_[index];
    put_surplus_first(group.indices, group.routes);
    const int centre = group.graft ? group.graft->centre : draw_centre(group.routes, Draws(group.seed));
    group.contraction = Contraction(*prepared_, group.routes, centre, regions[index]);
    regions[index].model = model;
  });
}

Routes Partition::join(std::span<const Region> regions, std::span<const std::optional<Outcome>> outcomes,
                       int threads) const {
  Routes by_piece(pieces_.size());
  std::vector<Routes> added(groups_.size());
  parallel_for(threads, std::ssize(groups_), [&](std::int64_t index, int /*thread*/) {
    const Group& group = groups_[index];
    const std::optional<Outcome>& outcome = outcomes[index];
    if (!outcome || (group.attempt && !stands(*group.attempt, regions[index], *outcome))) {
      for (const int piece : group.indices)
        by_piece[piece].assign(pieces_[piece].customers.begin(), pieces_[piece].customers.end());
      return;
    }
    for (std::size_t slot = 0; slot < group.routes.size(); ++slot) {
      (slot < group.indices.size() ? by_piece[group.indices[slot]] : added[index].emplace_back()) =
          group.contraction.expand(regions[index], outcome->successors, static_cast<int>(slot));
    }
  });

  Routes routes;
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
    if (pieces_[piece].before == kDepot) {
      routes.push_back(std::move(by_piece[piece]));
    } else {
      routes.back().push_back(pieces_[piece].before);
      routes.back().insert(routes.back().end(), by_piece[piece].begin(), by_piece[piece].end());
    }
  }
  for (Routes& of_group : added) std::ranges::move(of_group, std::back_inserter(routes));
  return routes;
}

}  // namespace Atoll::vrp
