// Fleets, and batches of them.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/src/calls.hpp"
#include "python/src/options.hpp"
#include "tsp/instance.hpp"
#include "vrp/api.hpp"
#include "vrp/app/keys.hpp"

namespace Atoll::python {
namespace {

// The package holds all places as a tour's instance. A stop is a row of demand, opening, closing and service.
void make_fleet(vrp::Instance* fleet, const tsp::Instance& places, const Array<double, 2>& stops,
                double capacity, std::optional<int> vehicles) {
  if (!places.fixed_edges.empty()) throw InputError("a fleet's routes cannot have fixed edges; remove them");
  new (fleet) vrp::Instance{places, std::vector<vrp::Stop>(stops.shape(0)), capacity, vehicles};
  for (std::size_t place = 0; place < stops.shape(0); ++place)
    fleet->stops[place] = {stops(place, 0), stops(place, 1), stops(place, 2), stops(place, 3)};
}

nb::dict solve_fleet(const vrp::Instance& fleet, std::optional<vrp::Routes> initial, const nb::dict& keywords,
                     nb::handle monitor) {
  Options options = options_from(keywords, vrp::routing_keys);
  options.vrp.initial = std::move(initial);
  const VrpResult result =
      MonitorObserver(monitor).run([&](Observer& observer) { return solve(fleet, options, observer); });
  nb::dict fields;
  fields["routes"] = result.routes;
  fields["cost"] = result.cost;
  fields["run"] = run_fields(result.run);
  return fields;
}

nb::dict solve_fleets(const std::vector<vrp::Instance>& batch, const nb::dict& keywords, nb::handle monitor) {
  const Options options = options_from(keywords, vrp::routing_batch_keys);
  const VrpBatchResult result =
      MonitorObserver(monitor).run([&](Observer& observer) { return solve(batch, options, observer); });
  nb::list routes;
  std::vector<double> costs;
  for (const VrpPlan& plan : result.plans) {
    routes.append(plan.routes);
    costs.push_back(plan.cost);
  }
  nb::dict fields;
  fields["routes"] = routes;
  fields["costs"] = to_numpy(std::move(costs));
  fields["run"] = run_fields(result.run);
  return fields;
}

}  // namespace

void bind_fleets(nb::module_& module) {
  using nb::arg;
  nb::class_<vrp::Instance>(module, "Fleet").def("__init__", make_fleet, arg(), arg(), arg(), arg().none());
  module.def("solve_fleet", solve_fleet, arg(), arg().none(), arg(), arg());
  module.def("solve_fleets", solve_fleets);
}

}  // namespace Atoll::python
