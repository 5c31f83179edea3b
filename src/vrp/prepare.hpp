// The one step that checks an instance and puts it in the search's integers.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/vrp/region.hpp"
#include "support/data_checks.hpp"
#include "vrp/instance.hpp"

namespace Atoll::vrp {

// Routes that keep its limits keep the instance's. Times count from the depot's opening.
class Prepared {
 public:
  // The instance must outlive it. Resolves the rounding. Throws InputError if it is plain that no routes can
  // serve every customer.
  Prepared(const Instance& instance, VrpOptions& options);

  Model model() const { return {legs_, is_timed_, is_directed_}; }
  const Legs& legs() const { return legs_; }
  const Needs& needs(int place) const { return needs_[place]; }
  int customers() const { return static_cast<int>(needs_.size()) - 1; }
  int capacity() const { return capacity_; }
  int vehicles() const { return vehicles_; }
  // That the loads allow.
  int fewest_vehicles() const { return fewest_vehicles_; }
  // Whether a route is as good backwards.
  bool is_reversible() const { return !is_timed_ && !is_directed_; }

  // Of customers that one vehicle serves.
  int load_of(std::span<const int> customers) const;
  // Whether one vehicle can serve it.
  bool admits(const Route& route) const;

  // Throws InputError if the legs of these typical routes are lost in the search's units, or in a rounding
  // that nobody chose.
  void check_resolution(const Routes& routes, const DataChecks& checks) const;

  std::uint64_t fingerprint() const;

 private:
  void check_customers() const;

  const Instance& instance_;
  Legs legs_;
  std::vector<Needs> needs_;
  int capacity_ = 0;
  int vehicles_ = 0;
  int fewest_vehicles_ = 1;
  bool is_timed_ = false;
  bool is_directed_ = false;
  bool is_rounding_chosen_ = false;
};

}  // namespace Atoll::vrp
