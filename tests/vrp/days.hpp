// Random days with any of the constraints, and a judge of their routes that shares nothing with the library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <random>
#include <set>

#include "vrp/day.hpp"

namespace Atoll::vrp::days {

// Its numbers are small and whole, or halves, so that limits are often met exactly. Legs are one-way, and
// seldom keep the triangle inequality.
class DayMaker {
 public:
  explicit DayMaker(unsigned seed) : engine_(seed) {}

  Day make(int stops, int most_vehicles) {
    places_ = between(2, stops + 2);
    day_.dimensions = between(0, 2);
    for (int profile = between(0, 1); profile >= 0; --profile)
      day_.profiles.push_back({legs(), legs(), legs()});
    while (std::ssize(day_.stops) < stops) add_order(stops - std::ssize(day_.stops) > 1);
    for (int depot = uses("reloads") ? between(1, stops > 5 ? 1 : 2) : 0; depot > 0; --depot)
      day_.stops.push_back(stop(Day::Kind::kReload));
    for (int vehicle = between(1, most_vehicles); vehicle > 0; --vehicle)
      day_.vehicles.push_back(day_.vehicles.empty() || between(0, 2) > 0 ? make_vehicle()
                                                                         : day_.vehicles.back());
    return day_;
  }

 private:
  int between(int least, int most) { return least + static_cast<int>(engine_() % (most - least + 1)); }
  double number(int least, int most) { return between(least, most); }
  // Each feature is in half of the days, and there in half of the stops or vehicles.
  bool uses(const std::string& feature) {
    return features_.emplace(feature, between(0, 1) == 0).first->second;
  }
  bool has(const std::string& feature) { return uses(feature) && between(0, 1) == 0; }

  Day::Legs legs() {
    std::vector<double> matrix(std::size_t{1} * places_ * places_);
    for (double& leg : matrix) leg = has("missing roads") && between(0, 9) == 0 ? kUnlimited : number(1, 12);
    return {std::make_shared<const geo::Places>(geo::places_from_matrix(places_, matrix))};
  }

  std::vector<Day::Window> windows(int most) {
    std::vector<Day::Window> found;
    for (int opens = between(0, 40), left = between(1, most); left > 0; --left, opens += between(22, 35))
      found.push_back({1.0 * opens, opens + number(0, 20)});
    return found;
  }

  std::vector<double> load(int least, int most) {
    std::vector<double> amounts(day_.dimensions);
    for (double& amount : amounts) amount = number(least, most);
    return amounts;
  }

  Day::Stop stop(Day::Kind kind) {
    Day::Stop made{
        .kind = kind, .place = between(0, places_ - 1), .delivery = load(0, 0), .pickup = load(0, 0)};
    if (has("windows")) made.windows = windows(uses("several windows") ? 4 : 1);
    made.work = {has("setup") ? number(1, 5) : 0, has("service") ? number(1, 6) : 0};
    if (has("crews")) made.work_by_crew = {{number(0, 3), number(0, 9)}};
    return made;
  }

  void add_order(bool may_ship) {
    const bool ships = may_ship && has("shipments");
    Day::Stop made = stop(ships ? Day::Kind::kPickup : Day::Kind::kJob);
    if (ships || has("collections")) made.pickup = load(0, 6);
    if (!ships) made.delivery = load(0, 6);
    if (!ships && has("releases")) made.release = number(0, 40);
    if (has("skills")) made.skills = {between(0, 1)};
    if (has("priorities")) made.priority = between(1, 3);
    if (made.priority == 0 && has("prizes")) made.prize = number(0, 30);
    day_.stops.push_back(made);
    if (ships) day_.stops.push_back(stop(Day::Kind::kDelivery));
  }

  Day::Vehicle make_vehicle() {
    Day::Vehicle made{.profile = between(0, static_cast<int>(day_.profiles.size()) - 1),
                      .crew = between(0, 1),
                      .capacity = load(5, 14)};
    if (!has("open starts")) made.start = between(0, places_ - 1);
    if (!has("open ends")) made.end = between(0, places_ - 1);
    if (has("speeds")) made.speed = between(0, 1) == 0 ? 0.5 : 2;
    for (const int skill : {0, 1}) {
      if (between(0, 2) > 0) made.skills.push_back(skill);
    }
    if (has("shifts")) made.shift = {number(0, 15), number(40, 140)};
    for (int rest = has("breaks") ? between(1, uses("several breaks") ? 3 : 1) : 0; rest > 0; --rest)
      made.breaks.push_back({between(0, 3) > 0 ? windows(3) : std::vector<Day::Window>(), number(0, 8)});
    if (has("costs")) made.costs = {number(0, 30), number(0, 3), number(0, 2), number(0, 1), number(0, 1)};
    for (int stop = 0; stop < std::ssize(day_.stops); ++stop) {
      if (day_.stops[stop].kind == Day::Kind::kReload && between(0, 3) > 0) made.depots.push_back(stop);
    }
    if (has("limits")) made.max_reloads = number(0, 2);
    if (has("limits")) made.max_stops = number(1, 5);
    if (has("limits")) made.max_travel_time = number(10, 50);
    if (has("limits")) made.max_distance = number(10, 50);
    if (has("durations")) made.max_duration = number(15, 70);
    return made;
  }

  std::mt19937 engine_;
  std::map<std::string, bool> features_;
  Day day_;
  int places_ = 0;
};

struct Price {
  double cost;
  double workload;
};

// Tries every start, in halves, and every way to put the breaks on the legs.
class RouteJudge {
 public:
  RouteJudge(const Day& day, int vehicle, const Route& route)
      : day_(day), vehicle_(day.vehicles[vehicle]), route_(route) {
    const Day::Profile& profile = day.profiles[vehicle_.profile];
    std::optional<int> at = vehicle_.start;
    for (std::size_t index = 0; index <= route.size(); ++index) {
      const std::optional<int> to = index < route.size() ? day.stops[route[index]].place : vehicle_.end;
      const auto leg = [&](const Day::Legs& legs) {
        return at && to && *at != *to ? legs.places->matrix[*at * legs.places->size + *to] : 0;
      };
      drives_.push_back(leg(profile.travel_times) / vehicle_.speed);
      travel_ += drives_.back();
      distance_ += leg(profile.distances.value());
      toll_ += leg(profile.tolls.value());
      if (index == route.size()) break;
      const Day::Stop& stop = day.stops[route[index]];
      const Day::Work work =
          vehicle_.crew == 1 && !stop.work_by_crew.empty() ? stop.work_by_crew[0] : stop.work;
      stays_.push_back(work.service + (at == to ? 0 : work.setup));
      work_ += stays_.back();
      at = to;
    }
  }

  Price price() const {
    const Day::Costs& costs = vehicle_.costs;
    return {costs.fixed + costs.per_travel_time * travel_ + costs.per_distance * distance_ +
                costs.per_work_time * work_ + costs.per_toll * toll_,
            travel_ + work_};
  }

  bool is_feasible() const {
    constexpr double kAfterAllOpenings = 170;
    if (travel_ + distance_ + toll_ > geo::kNoRoad / 4 || travel_ > vehicle_.max_travel_time ||
        distance_ > vehicle_.max_distance || travel_ + work_ > vehicle_.max_duration || !may_visit() ||
        !holds_loads())
      return false;
    const double first = std::max(vehicle_.shift.opens, release_from(0));
    for (int halves = 0; first + halves / 2.0 <= kAfterAllOpenings; ++halves) {
      const double start = first + halves / 2.0;
      const double end = earliest_end(0, 0, start, drives_[0]);
      if (end > vehicle_.shift.closes || std::isinf(end)) return false;
      if (end - start <= vehicle_.max_duration) return true;
    }
    return false;
  }

 private:
  const Day::Stop& stop(std::size_t index) const { return day_.stops[route_[index]]; }
  bool ends_trip(std::size_t index) const {
    return index == route_.size() || stop(index).kind == Day::Kind::kReload;
  }

  bool may_visit() const {
    double reloads = 0;
    std::set<int> aboard;
    for (std::size_t index = 0; index < route_.size(); ++index) {
      if (ends_trip(index) &&
          (index == 0 || ends_trip(index + 1) || std::ranges::count(vehicle_.depots, route_[index]) == 0))
        return false;
      reloads += ends_trip(index) ? 1 : 0;
      if (!std::ranges::includes(vehicle_.skills, stop(index).skills)) return false;
      if (stop(index).kind == Day::Kind::kPickup) aboard.insert(route_[index] + 1);
      if (stop(index).kind == Day::Kind::kDelivery && aboard.erase(route_[index]) == 0) return false;
    }
    return aboard.empty() && reloads <= vehicle_.max_reloads &&
           static_cast<double>(route_.size()) - reloads <= vehicle_.max_stops;
  }

  // On each leg, from all that is aboard there.
  bool holds_loads() const {
    for (int dimension = 0; dimension < day_.dimensions; ++dimension) {
      for (std::size_t leg = 0; leg <= route_.size(); ++leg) {
        double load = 0;
        for (std::size_t later = leg; !ends_trip(later); ++later) load += stop(later).delivery[dimension];
        for (std::size_t index = 0; index < leg; ++index) {
          const bool is_job = stop(index).kind == Day::Kind::kJob;
          const auto is_left = [&](int other) {
            return is_job ? day_.stops[other].kind == Day::Kind::kReload : other == route_[index] + 1;
          };
          if (std::none_of(&route_[index], route_.data() + leg, is_left))
            load += stop(index).pickup[dimension];
        }
        if (load > vehicle_.capacity[dimension]) return false;
      }
    }
    return true;
  }

  double release_from(std::size_t index) const {
    return ends_trip(index) ? -kUnlimited : std::max(stop(index).release, release_from(index + 1));
  }

  static double wait_for(const std::vector<Day::Window>& windows, double time) {
    double begins = windows.empty() ? time : kUnlimited;
    for (const Day::Window& window : windows)
      begins = time <= window.closes ? std::min(begins, std::max(time, window.opens)) : begins;
    return begins;
  }

  // From a moment on a leg, with some driving left.
  double earliest_end(std::size_t leg, std::size_t rest, double now, double driving) const {
    if (std::isinf(now)) return now;
    double end = kUnlimited;
    if (rest < vehicle_.breaks.size()) {
      const double begins = wait_for(vehicle_.breaks[rest].windows, now);
      end = earliest_end(leg, rest + 1, begins + vehicle_.breaks[rest].duration,
                         std::max(driving - (begins - now), 0.0));
    }
    if (leg == route_.size()) return rest == vehicle_.breaks.size() ? now + driving : end;
    const double begins =
        wait_for(stop(leg).windows, std::max(now + driving, ends_trip(leg) ? release_from(leg + 1) : 0));
    return std::min(end, earliest_end(leg + 1, rest, begins + stays_[leg], drives_[leg + 1]));
  }

  const Day& day_;
  const Day::Vehicle& vehicle_;
  const Route& route_;
  std::vector<double> drives_;
  std::vector<double> stays_;
  double travel_ = 0;
  double distance_ = 0;
  double toll_ = 0;
  double work_ = 0;
};

// The priority and the stops that are left out, the objective's own figure, and the cost.
using Score = std::array<double, 4>;

inline Score score_of(const Day& day, Objective objective, const std::vector<Price>& routes,
                      const std::function<bool(int)>& is_served) {
  Score score{};
  for (const Price& price : routes) {
    score[2] = objective == Objective::kCost       ? 0
               : objective == Objective::kVehicles ? score[2] + 1
                                                   : std::max(score[2], price.workload);
    score[3] += price.cost;
  }
  for (int index = 0; index < std::ssize(day.stops); ++index) {
    const Day::Stop& stop = day.stops[index];
    if (is_served(index) || stop.kind == Day::Kind::kReload || stop.kind == Day::Kind::kDelivery) continue;
    score[0] += stop.priority;
    score[1] += stop.prize ? 0 : stop.kind == Day::Kind::kPickup ? 2 : 1;
    score[3] += stop.prize.value_or(0);
  }
  return score;
}

// Nothing if the routes break a rule.
inline std::optional<Score> judge(const Day& day, Objective objective, const Routes& routes) {
  std::vector<Price> prices;
  std::set<int> served;
  for (int vehicle = 0; vehicle < std::ssize(routes); ++vehicle) {
    if (routes[vehicle].empty()) continue;
    const RouteJudge route(day, vehicle, routes[vehicle]);
    if (!route.is_feasible()) return std::nullopt;
    prices.push_back(route.price());
    for (const int stop : routes[vehicle]) {
      if (!served.insert(stop).second && day.stops[stop].kind != Day::Kind::kReload) return std::nullopt;
    }
  }
  return score_of(day, objective, prices, [&](int stop) { return served.contains(stop); });
}

// The day's first `stops` must be all but its reloads.
inline Score brute_force(const Day& day, Objective objective, int stops) {
  std::vector<std::map<unsigned, std::vector<Price>>> prices(day.vehicles.size());
  Route route;
  const std::function<void(int, unsigned)> extend = [&](int vehicle, unsigned visited) {
    for (int stop = 0; stop < std::ssize(day.stops); ++stop) {
      const bool is_reload = stop >= stops;
      if (is_reload ? route.empty() || route.back() >= stops || visited + 1 == 1U << stops
                    : (visited >> stop & 1) != 0)
        continue;
      if (day.stops[stop].kind == Day::Kind::kDelivery && (visited >> (stop - 1) & 1) == 0) continue;
      const unsigned more = is_reload ? visited : visited | 1U << stop;
      route.push_back(stop);
      if (!is_reload) {
        const RouteJudge judged(day, vehicle, route);
        const Price price = judged.price();
        const auto is_as_good = [&](const Price& other) {
          return other.cost <= price.cost && other.workload <= price.workload;
        };
        std::vector<Price>& known = prices[vehicle][more];
        if (std::ranges::none_of(known, is_as_good) && judged.is_feasible()) known.push_back(price);
      }
      extend(vehicle, more);
      route.pop_back();
    }
  };
  for (int vehicle = 0; vehicle < std::ssize(day.vehicles); ++vehicle) extend(vehicle, 0);

  Score best{kUnlimited};
  std::vector<Price> chosen;
  const std::function<void(std::size_t, unsigned)> share = [&](std::size_t vehicle, unsigned served) {
    if (vehicle == prices.size()) {
      best = std::min(best,
                      score_of(day, objective, chosen, [&](int stop) { return (served >> stop & 1) != 0; }));
      return;
    }
    share(vehicle + 1, served);
    for (const auto& [set, options] : prices[vehicle]) {
      for (std::size_t option = 0; (set & served) == 0 && option < options.size(); ++option) {
        chosen.push_back(options[option]);
        share(vehicle + 1, served | set);
        chosen.pop_back();
      }
    }
  };
  share(0, 0);
  return best;
}

}  // namespace Atoll::vrp::days
