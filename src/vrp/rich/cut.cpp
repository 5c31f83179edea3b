#include "vrp/rich/cut.hpp"

#include <algorithm>
#include <numeric>

namespace Atoll::vrp::rich {
namespace {

// A part should have so many routes, within these numbers of visits. But it always has room for a few.
constexpr int kUsualRoutes = 10;
constexpr int kMinVisits = 140;
constexpr int kMaxVisits = 220;
constexpr int kMinRoutes = 3;
// Leaves room for idle vehicles.
constexpr int kMaxRoutesInUse = 3 * kMaxRoutes / 4;
// A part that is a little too large is better than two small ones.
constexpr double kCrowding = 1.12;

// Idle vehicles, of one type and in all, and spare reloads at a depot. There is one more for every few orders
// that wait.
constexpr int kIdleOfAType = 2;
constexpr int kIdleVehicles = 8;
constexpr int kSpareReloads = 4;
constexpr int kOrdersPerSpare = 8;
constexpr std::size_t kMaxDepots = 4;

constexpr double kChanceOfDoubtfulOrder = 0.1;

class Cutter {
 public:
  Cutter(const Prepared& prepared, const Solution& solution, Random random)
      : prepared_(prepared), solution_(solution), random_(random), idle_(prepared.model().types) {
    for (int vehicle = 0; vehicle < prepared.vehicles(); ++vehicle) {
      if (const Route& route = solution.routes[vehicle]; !route.empty()) items_.push_back({route, vehicle});
    }
    for (int vehicle = prepared.vehicles() - 1; vehicle >= 0; --vehicle) {
      if (solution.routes[vehicle].empty()) idle_[prepared.type_of(vehicle).index].push_back(vehicle);
    }
    for (const Prepared::Order& order : solution.left_out) {
      if (!order.is_doubtful || random_.chance(kChanceOfDoubtfulOrder))
        items_.push_back({std::span(&order.stop, 1), kNoVehicle});
    }
    for (const Item& item : items_) visits_left_ += static_cast<int>(item.stops.size());
  }

  std::vector<Part> cut(double chance_to_dissolve) {
    std::vector<Part> parts;
    for (int left = part_sizes(solution_).parts; !items_.empty(); left = std::max(left - 1, 1)) {
      const std::span<const int> stops = items_[random_.below(static_cast<int>(items_.size()))].stops;
      const int centre = place_of(stops[random_.below(static_cast<int>(stops.size()))]);
      Part part = take_nearest(centre, visits_left_ / left);
      if (random_.chance(chance_to_dissolve)) dissolve_one(part);
      if (!part.dissolved || random_.below(2) == 0) add_idle_vehicles(part, centre, left);
      if (prepared_.model().has_reloads) add_spare_reloads(part);
      if (!part.vehicles.empty()) parts.push_back(std::move(part));
    }
    return parts;
  }

 private:
  static constexpr int kNoVehicle = -1;

  // A route, or an order that is left out.
  struct Item {
    std::span<const int> stops;
    int vehicle;
    double distance = 0;
  };

  int place_of(int stop) const { return prepared_.model().nodes[stop].place; }
  const int* legs_from(int place) const {
    return prepared_.model().row(prepared_.type_of(0).profile.guide, place);
  }

  Part take_nearest(int centre, int visits) {
    const int* const legs = legs_from(centre);
    for (Item& item : items_) {
      double sum = 0;
      int least = kNever;
      for (const int stop : item.stops) {
        sum += legs[place_of(stop)];
        least = std::min(least, legs[place_of(stop)]);
      }
      item.distance = least + sum / static_cast<double>(item.stops.size());
    }
    std::ranges::stable_sort(items_, std::greater(), &Item::distance);

    Part part;
    for (int taken = 0; !items_.empty() && part.vehicles.size() < kMaxRoutesInUse; items_.pop_back()) {
      const Item& item = items_.back();
      const auto size = static_cast<int>(item.stops.size());
      if (taken > 0 && 2 * taken + size > 2 * visits) break;
      item.vehicle == kNoVehicle ? part.orders.push_back(item.stops[0])
                                 : part.vehicles.push_back(item.vehicle);
      taken += size;
      visits_left_ -= size;
    }
    return part;
  }

  // The shortest of a few routes.
  void dissolve_one(Part& part) {
    constexpr int kCandidates = 3;
    if (part.vehicles.empty()) return;
    const auto draw = [&] { return part.vehicles[random_.below(static_cast<int>(part.vehicles.size()))]; };
    int vehicle = draw();
    for (int more = random_.below(kCandidates + 1); more > 0; --more) {
      if (const int other = draw(); solution_.routes[other].size() < solution_.routes[vehicle].size())
        vehicle = other;
    }
    const Route& route = solution_.routes[vehicle];
    const Node* const nodes = prepared_.model().nodes;
    if (std::ranges::any_of(route, [&](int stop) { return nodes[stop].is_locked; })) return;
    std::erase(part.vehicles, vehicle);
    part.dissolved = vehicle;
    std::ranges::copy_if(route, std::back_inserter(part.orders), [&](int stop) {
      return nodes[stop].kind == Kind::kJob || nodes[stop].kind == Kind::kPickup;
    });
  }

  int waiting_orders(const Part& part) const {
    return static_cast<int>(std::ranges::count_if(
        part.orders, [&](int order) { return prepared_.model().stakes[order].loss > 0; }));
  }

  // A fair share of each type, those that start nearby mostly first.
  void add_idle_vehicles(Part& part, int centre, int parts_left) {
    std::vector<std::pair<double, int>> types;
    for (const VehicleType& type : prepared_.arrays().vehicle_types) {
      if (idle_[type.index].empty() ||
          (part.dissolved && type.index == prepared_.type_of(*part.dissolved).index))
        continue;
      types.emplace_back((legs_from(centre)[type.start] + prepared_.usual_guide()) * random_.unit(),
                         type.index);
    }
    std::ranges::sort(types);
    const int more = waiting_orders(part) / kOrdersPerSpare;
    const std::size_t most = std::min<std::size_t>(part.vehicles.size() + kIdleVehicles + more, kMaxRoutes);
    for (int turn = 0; turn < kIdleOfAType + more; ++turn) {
      for (const auto& [distance, type] : types) {
        std::vector<int>& idle = idle_[type];
        if (part.vehicles.size() == most) return;
        if (std::ssize(idle) <= std::int64_t{turn} * (parts_left - 1)) continue;
        part.vehicles.push_back(idle.back());
        idle.pop_back();
      }
    }
  }

  void add_spare_reloads(Part& part) {
    std::vector<int> depots;
    for (const int vehicle : part.vehicles)
      std::ranges::copy(prepared_.depots_of(vehicle), std::back_inserter(depots));
    std::ranges::sort(depots);
    depots.erase(std::unique(depots.begin(), depots.end()), depots.end());
    while (depots.size() > kMaxDepots)
      depots.erase(depots.begin() + random_.below(static_cast<int>(depots.size())));
    const int spares = kSpareReloads + static_cast<int>(part.orders.size()) / kOrdersPerSpare;
    for (const int depot : depots) part.spare_reloads.insert(part.spare_reloads.end(), spares, depot);
  }

  const Prepared& prepared_;
  const Solution& solution_;
  Random random_;
  std::vector<Item> items_;             // that no part has yet
  std::vector<std::vector<int>> idle_;  // likewise, by type
  int visits_left_ = 0;
};

}  // namespace

PartSizes part_sizes(const Solution& solution) {
  const int route = divide_up(solution.visits, std::max(solution.vehicles, 1));
  const int wanted = std::max(std::clamp(kUsualRoutes * route, kMinVisits, kMaxVisits), kMinRoutes * route);
  const int visits = solution.visits + static_cast<int>(solution.left_out.size());
  const int parts = std::max({static_cast<int>(std::ceil(visits / (kCrowding * wanted))),
                              divide_up(solution.vehicles, kMaxRoutesInUse), 1});
  return {parts, divide_up(visits, parts), divide_up(solution.vehicles, parts) + kIdleVehicles};
}

std::vector<Part> cut(const Prepared& prepared, const Solution& solution, double chance_to_dissolve,
                      Random random) {
  return Cutter(prepared, solution, random).cut(chance_to_dissolve);
}

}  // namespace Atoll::vrp::rich
