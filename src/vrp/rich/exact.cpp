#include "vrp/rich/exact.hpp"

#include <algorithm>
#include <map>

#include "vrp/rich/part.hpp"

namespace Atoll::vrp::rich {
namespace {

constexpr int kMaxStops = 7;
// That are measured, of all vehicles together.
constexpr double kMaxRoutesTried = 8e6;

struct Option {
  Cost workload;  // 0 unless it is the objective
  Cost price;
  Route route;
};

// For each set of the stops, the routes through it that no other beats in both figures.
using OptionsBySet = std::vector<std::vector<Option>>;

class Enumeration {
 public:
  // The vehicle's routes must hold its locked stops, in their order, and no others that are locked.
  Enumeration(const Prepared& prepared, const std::vector<int>& stops, int vehicle, Route locked)
      : prepared_(prepared),
        stops_(stops),
        vehicle_(vehicle),
        locked_(std::move(locked)),
        admits_(prepared),
        options_(std::size_t{1} << stops.size()) {
    if (locked_.empty()) options_[0].push_back({0, 0, {}});
    extend(0, 0);
  }

  OptionsBySet take() { return std::move(options_); }

 private:
  void extend(unsigned visited, std::size_t locked) {
    const Model& model = prepared_.model();
    for (std::size_t index = 0; index < stops_.size(); ++index) {
      const Node& node = model.nodes[stops_[index]];
      const bool is_due = node.is_locked ? locked < locked_.size() && locked_[locked] == node.stop
                                         : model.may_serve(prepared_.type_of(vehicle_), node.stop);
      if ((visited >> index & 1) != 0 || !is_due ||
          (node.kind == Kind::kDelivery && (visited >> (index - 1) & 1) == 0))
        continue;
      const unsigned more = visited | 1U << index;
      const std::size_t more_locked = locked + (node.is_locked ? 1 : 0);
      route_.push_back(node.stop);
      if (more_locked == locked_.size()) offer(options_[more]);
      extend(more, more_locked);
      for (const int depot : prepared_.depots_of(vehicle_)) {
        route_.push_back(depot);
        extend(more, more_locked);
        route_.pop_back();
      }
      route_.pop_back();
    }
  }

  void offer(std::vector<Option>& options) {
    const VehicleType& type = prepared_.type_of(vehicle_);
    const Usage usage = usage_of(prepared_, vehicle_, route_);
    const Cost workload = prepared_.objective() == Objective::kBalance ? usage.workload() : 0;
    const Cost price = type.tariff.price(usage);
    const auto beats_it = [&](const Option& other) {
      return other.workload <= workload && other.price <= price;
    };
    if (!type.allows(usage) || std::ranges::any_of(options, beats_it) || !admits_(vehicle_, route_)) return;
    std::erase_if(options,
                  [&](const Option& other) { return workload <= other.workload && price <= other.price; });
    options.push_back({workload, price, route_});
  }

  const Prepared& prepared_;
  const std::vector<int>& stops_;
  int vehicle_;
  Route locked_;
  RouteTester admits_;
  OptionsBySet options_;
  Route route_;
};

struct Candidate {
  int vehicle;
  const OptionsBySet* options;
};

// The best way to share each set of stops among some vehicles. Its loss is 0 if there is one.
struct Sharing {
  Standing standing{kNoLimit, 0, 0};
  std::vector<std::pair<int, const Route*>> routes = {};
};

// With a limit on the workloads, they count no further.
Sharing best_sharing(const Prepared& prepared, const std::vector<int>& stops,
                     const std::vector<Candidate>& candidates, std::optional<Cost> max_workload) {
  std::vector<Sharing> shared(std::size_t{1} << stops.size());
  shared[0].standing = {};
  for (const auto& [vehicle, options] : candidates) {
    std::vector<Sharing> next(shared.size());
    for (std::size_t set = 0; set < shared.size(); ++set) {
      for (std::size_t own = 0; own <= set; ++own) {
        const Sharing& rest = shared[set & ~own];
        if ((own & ~set) != 0 || rest.standing.loss != 0) continue;
        for (const Option& option : (*options)[own]) {
          const Cost aim = prepared.objective() == Objective::kVehicles
                               ? rest.standing.aim + (own != 0 ? 1 : 0)
                           : max_workload ? 0
                                          : std::max(rest.standing.aim, option.workload);
          const Standing standing{0, aim, rest.standing.cost + option.price};
          if (option.workload > max_workload.value_or(kNoLimit) || !(standing < next[set].standing)) continue;
          next[set] = {standing, rest.routes};
          if (own != 0) next[set].routes.emplace_back(vehicle, &option.route);
        }
      }
    }
    shared = std::move(next);
  }
  for (std::size_t set = 0; set < shared.size(); ++set) {
    for (std::size_t index = 0; index < stops.size(); ++index) {
      if ((set >> index & 1) != 0) continue;
      shared[set].standing.loss += prepared.model().stakes[stops[index]].loss;
      shared[set].standing.cost += prepared.model().stakes[stops[index]].cost;
    }
  }
  return std::ranges::min(shared, {}, &Sharing::standing);
}

double count_routes(int stops, std::size_t depots) {
  double routes = 0;
  for (int length = 1; length <= stops; ++length)
    routes = length * (1 + routes * static_cast<double>(depots + 1));
  return routes;
}

}  // namespace

std::optional<Routes> exact_routes(const Prepared& prepared, const Routes& given) {
  std::vector<int> stops;
  for (const Prepared::Order& order : prepared.orders()) {
    stops.push_back(order.stop);
    if (prepared.is_shipment(order.stop)) stops.push_back(order.stop + 1);
    if (stops.size() > kMaxStops) return std::nullopt;
  }

  // Vehicles of one type share their options, unless they have locked stops.
  std::map<std::pair<int, Route>, std::vector<int>> alike;
  double routes_tried = 0;
  for (int vehicle = 0; vehicle < prepared.vehicles(); ++vehicle) {
    Route locked = given[vehicle];
    std::erase_if(locked, [&](int stop) { return !prepared.model().nodes[stop].is_locked; });
    std::vector<int>& vehicles = alike[{prepared.type_of(vehicle).index, locked}];
    if (vehicles.empty())
      routes_tried += count_routes(kMaxStops, 0) / kMaxStops +
                      count_routes(static_cast<int>(stops.size()), prepared.depots_of(vehicle).size());
    if (vehicles.size() < stops.size() || vehicles.empty()) vehicles.push_back(vehicle);
  }
  if (routes_tried > kMaxRoutesTried) return std::nullopt;

  std::vector<OptionsBySet> options;
  options.reserve(alike.size());
  std::vector<Candidate> candidates;
  for (const auto& [key, vehicles] : alike) {
    options.push_back(Enumeration(prepared, stops, vehicles.front(), key.second).take());
    for (const int vehicle : vehicles) candidates.push_back({vehicle, &options.back()});
  }
  Sharing best = best_sharing(prepared, stops, candidates, std::nullopt);
  if (prepared.objective() == Objective::kBalance)
    best = best_sharing(prepared, stops, candidates, best.standing.aim);
  Routes routes(prepared.vehicles());
  for (const auto& [vehicle, route] : best.routes) routes[vehicle] = *route;
  return routes;
}

}  // namespace Atoll::vrp::rich
