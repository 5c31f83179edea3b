// The one step that puts a day in the search's integers.
#pragma once

#include "kernels/vrp/rich/devices.hpp"
#include "support/data_checks.hpp"
#include "vrp/rich/timetable.hpp"
#include "vrp/rich/units.hpp"

namespace Atoll::vrp::rich {

// Routes that keep its limits keep the day's. Stops and vehicles keep their indices.
class Prepared {
 public:
  struct Order {
    int stop;
    // No vehicle can serve it on a trip of its own. Where legs break the triangle inequality, one may with
    // others.
    bool is_doubtful;
  };

  // Throws InputError if the day does not fit the search, or must all be served and plainly cannot.
  Prepared(const Timetabler& timetabler, Objective objective, const DataChecks& checks, int threads);
  Prepared(const Prepared&) = delete;
  Prepared& operator=(const Prepared&) = delete;

  const Model& model() const { return model_; }
  const ModelArrays& arrays() const { return arrays_; }
  const Units& units() const { return units_; }
  Objective objective() const { return objective_; }

  // Those that some vehicle has the skills and the room for.
  const std::vector<Order>& orders() const { return orders_; }
  int vehicles() const { return static_cast<int>(types_.size()); }
  const VehicleType& type_of(int vehicle) const { return arrays_.vehicle_types[types_[vehicle]]; }
  const std::vector<int>& depots_of(int vehicle) const { return day_.vehicles[vehicle].depots; }
  bool is_reload(int stop) const { return arrays_.nodes[stop].kind == Kind::kReload; }
  bool is_shipment(int order) const { return arrays_.nodes[order].kind == Kind::kPickup; }

  // What the objective `vehicles` adds to each one's fixed cost.
  Cost surcharge() const { return surcharge_; }
  // A typical leg by the guide, and its cost.
  double usual_guide() const { return usual_guide_; }
  double usual_cost() const { return usual_cost_; }

 private:
  void describe_model();
  int place_of(std::optional<int> place) const;
  Windows windows_of(const std::vector<Day::Window>& windows);
  void add_stops();
  void add_vehicle_type(const Day::Vehicle& vehicle, const Profile& profile, int actions);
  // `firsts` has a vehicle of each type.
  void add_orders(const Timetabler& timetabler, const std::vector<int>& firsts, int threads);

  const Day& day_;
  DataChecks checks_;
  Objective objective_;
  std::vector<int> places_;  // the day's, in order
  Units units_;
  Model model_{};
  ModelArrays arrays_;
  std::vector<int> types_;  // by vehicle
  std::vector<Order> orders_;
  Cost surcharge_ = 0;
  double usual_guide_ = 0;
  double usual_cost_ = 0;
};

}  // namespace Atoll::vrp::rich
