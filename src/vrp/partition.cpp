#include "vrp/partition.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace Atoll::vrp {
namespace {

constexpr int kSparesPerRegion = 2;
constexpr int kPositionsForPieces = kMaxPositions - kSparesPerRegion;
constexpr int kRoutesForPieces = kMaxRoutes - kSparesPerRegion;
// Pieces do not divide evenly, so regions are planned this full.
constexpr double kUsualFill = 0.92;

// The bounds of the longest piece, which is drawn anew for each partition.
constexpr int kShortPiece = 50;
constexpr int kLongPiece = 110;

int regions_for(int positions, int routes) {
  const double need = std::max(1.0 * positions / kPositionsForPieces, 1.0 * routes / kRoutesForPieces);
  return need <= 1 ? 1 : static_cast<int>(std::ceil(need / kUsualFill));
}

// At each customer, so that the rest of the route is on time.
std::vector<int> latest_beginnings(const Prepared& prepared, const Route& route) {
  std::vector<int> latest(route.size());
  int next = kDepot;
  int due = prepared.needs(kDepot).closes;
  for (int index = static_cast<int>(route.size()) - 1; index >= 0; --index) {
    const Needs& needs = prepared.needs(route[index]);
    due = latest[index] =
        std::min(due - prepared.legs().cost(route[index], next) - needs.service, needs.closes);
    next = route[index];
  }
  return latest;
}

}  // namespace

int usual_regions(const Solution& solution) {
  std::size_t positions = solution.routes.size();
  for (const Route& route : solution.routes) positions += route.size();
  return regions_for(static_cast<int>(positions), solution.vehicles());
}

Partition::Partition(const Prepared& prepared, const Solution& solution, int fleet, Random random) {
  const int longest =
      usual_regions(solution) == 1 ? kMaxPositions : kShortPiece + random.below(kLongPiece - kShortPiece);
  for (int index = 0; index < solution.vehicles(); ++index)
    cut_route(prepared, solution.routes[index], index, longest, random);
  std::vector<bool> is_surplus(solution.routes.size());
  for (const int route : solution.surplus_routes(fleet)) is_surplus[route] = true;
  for (Piece& piece : pieces_) piece.is_surplus = is_surplus[piece.route];
  std::vector<int> all(pieces_.size());
  std::iota(all.begin(), all.end(), 0);
  group(prepared, solution, all, random);
  add_spares(prepared, fleet - solution.vehicles(), random);
}

// Anchors lie at even steps from a random offset, with a customer or more on both sides.
void Partition::cut_route(const Prepared& prepared, const Route& route, int index, int longest,
                          Random& random) {
  const auto size = static_cast<int>(route.size());
  const int return_by = prepared.needs(kDepot).closes;
  if (size <= longest) return pieces_.push_back({index, 0, size, {prepared.capacity(), 0, return_by}});

  std::vector<int> ends;
  for (int anchor = 1 + random.below(longest - 1); anchor < size - 1; anchor += longest)
    ends.push_back(anchor);
  ends.push_back(size);
  int slack = prepared.capacity();
  for (const int customer : route) slack -= prepared.needs(customer).demand;
  const bool is_timed = prepared.model().is_timed;
  const std::vector<int> latest = is_timed ? latest_beginnings(prepared, route) : std::vector<int>();

  int begin = 0;
  int time = 0;
  for (int left = static_cast<int>(ends.size()); const int end : ends) {
    Piece piece{index, begin, end, {slack / left, time, return_by}};
    slack -= piece.limits.capacity;
    for (int at = begin; at < end; ++at) piece.limits.capacity += prepared.needs(route[at]).demand;
    for (int at = begin; is_timed && end < size && at <= end; ++at) {
      const Needs& needs = prepared.needs(route[at]);
      time = std::max(time + prepared.legs().cost(at > 0 ? route[at - 1] : kDepot, route[at]), needs.opens);
      if (at == end) piece.limits.arrives = time += (latest[end] - time) / left;
      time += needs.service;
    }
    pieces_.push_back(piece);
    begin = end + 1;
    --left;
  }
}

// Halves the pieces by how much nearer they are to one random customer than to another. That needs no
// coordinates, and in a plane it cuts in a random direction.
void Partition::group(const Prepared& prepared, const Solution& solution, std::span<int> pieces,
                      Random& random) {
  constexpr int kSamples = 3;
  int positions = 0;
  for (const int piece : pieces) positions += pieces_[piece].positions();
  const int regions = regions_for(positions, static_cast<int>(pieces.size()));
  if (regions == 1) {
    std::vector<int>& region = groups_.emplace_back(pieces.begin(), pieces.end());
    std::stable_partition(region.begin(), region.end(), [&](int piece) { return pieces_[piece].is_surplus; });
    return;
  }

  const auto draw_customer = [&](int index) {
    const Piece& piece = pieces_[index];
    return solution.routes[piece.route][piece.begin + random.below(piece.end - piece.begin)];
  };
  const auto count = static_cast<int>(pieces.size());
  const int one = draw_customer(pieces[random.below(count)]);
  const int other = draw_customer(pieces[random.below(count)]);
  const geo::Metric& metric = prepared.legs().metric;
  std::vector<std::pair<double, int>> sides;
  for (const int piece : pieces) {
    double side = 0;
    for (int sample = 0; sample < kSamples; ++sample) {
      const int customer = draw_customer(piece);
      side += metric.between(one, customer) - metric.between(other, customer);
    }
    sides.emplace_back(side, piece);
  }
  std::ranges::sort(sides);
  std::ranges::transform(sides, pieces.begin(), &std::pair<double, int>::second);

  int middle = 1;
  int wanted =
      static_cast<int>(std::int64_t{positions} * (regions / 2) / regions) - pieces_[pieces[0]].positions();
  for (; middle < count - 1 && 2 * wanted > pieces_[pieces[middle]].positions(); ++middle)
    wanted -= pieces_[pieces[middle]].positions();
  group(prepared, solution, pieces.first(middle), random);
  group(prepared, solution, pieces.subspan(middle), random);
}

void Partition::add_spares(const Prepared& prepared, int vehicles, Random& random) {
  const int first = random.below(regions());
  for (int spare = 0; spare < std::min(vehicles, kSparesPerRegion * regions()); ++spare) {
    groups_[(first + spare) % regions()].push_back(static_cast<int>(pieces_.size()));
    pieces_.push_back({kSpare, 0, 0, {prepared.capacity(), 0, prepared.needs(kDepot).closes}});
  }
}

void Partition::describe(const Solution& solution, std::span<Region> regions) const {
  const Route no_customers;
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    Region& region = regions[index];
    region.routes = static_cast<int>(groups_[index].size());
    region.customers = region.surplus_routes = 0;
    for (const int piece : groups_[index]) {
      region.customers += pieces_[piece].positions() - 1;
      region.surplus_routes += pieces_[piece].is_surplus ? 1 : 0;
    }
    for (int slot = 0, customer = 0; slot < region.routes; ++slot) {
      const Piece& piece = pieces_[groups_[index][slot]];
      const Route& route = piece.route == kSpare ? no_customers : solution.routes[piece.route];
      region.limits[slot] = piece.limits;
      region.place[region.start(slot)] = piece.begin > 0 ? route[piece.begin - 1] : kDepot;
      region.place[region.end(slot)] = piece.end < std::ssize(route) ? route[piece.end] : kDepot;
      int last = region.start(slot);
      for (int at = piece.begin; at < piece.end; ++at) {
        region.place[customer] = route[at];
        region.successors.of[last] = customer;
        last = customer++;
      }
      region.successors.of[last] = region.end(slot);
    }
  }
}

Routes Partition::join(std::span<const Region> regions) const {
  std::vector<std::pair<const Region*, int>> slots(pieces_.size());
  for (std::size_t index = 0; index < groups_.size(); ++index) {
    for (int slot = 0; slot < std::ssize(groups_[index]); ++slot)
      slots[groups_[index][slot]] = {&regions[index], slot};
  }
  Routes routes;
  for (std::size_t piece = 0; piece < pieces_.size(); ++piece) {
    const auto [region, slot] = slots[piece];
    if (pieces_[piece].begin == 0) routes.emplace_back().reserve(pieces_[piece].positions());
    for (int node = region->start(slot); node != region->end(slot);) {
      node = region->successors.of[node];
      if (region->place[node] != kDepot) routes.back().push_back(region->place[node]);
    }
  }
  return routes;
}

}  // namespace Atoll::vrp
