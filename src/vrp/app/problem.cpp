#include "vrp/app/problem.hpp"

#include <fmt/core.h>

#include "io/output_file.hpp"
#include "vrp/app/keys.hpp"
#include "vrp/io/reader.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/itinerary.hpp"
#include "vrp/solve.hpp"

namespace Atoll::vrp {
namespace {

// For checking the routes and writing their files.
constexpr double kWritingSecondsPerCustomer = 2e-6;

class RoutingMode : public Mode {
 public:
  CommonOptions& options() override { return settings_.options; }
  Keys keys() override { return routing_keys(settings_); }
  void check(const Config& /*config*/) override { check_options(settings_.options); }
  std::vector<std::string> result_files() const override { return {"best.sol", "routes.csv"}; }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    Options& options = settings_.options;
    const Instance instance = read_instance(config.text("vrp.file"), config.encoding());
    const int customers = instance.places.size - 1;
    if (settings_.initial) options.initial = read_solution(*settings_.initial, instance);
    session.observer().note(fmt::format("read {} customers", customers));
    session.reserve(kWritingSecondsPerCustomer * customers);

    const Legs legs = instance.legs(options.rounding.value_or(instance.usual_rounding));
    const auto write_solution = [&](const Routes& routes) {
      write_file(folder / "best.sol", format_solution(routes, cost_of(legs, routes)));
    };
    const Routes routes = solve(instance, options, session, write_solution);
    if (!session.communicator().is_root()) return {};
    write_solution(routes);
    write_file(folder / "routes.csv", format_visits(instance, legs, routes));
    const std::string cost = cost_text(cost_of(legs, routes));
    return {{{"best", Json::parse(cost)},
             {"population", options.members.value_or(1)},
             {"instance", instance.places.name},
             {"customers", customers},
             {"vehicles", routes.size()},
             {"unassigned", 0},
             {"cooled_by", options.cooling ? "generations" : "clock"}},
            cost + "\n"};
  }

  Captions captions(const Json& result) const override {
    return {.measure = "Cost",
            .more_figures = {{"Vehicles", html::number(result.at("vehicles").get<double>())}},
            .why_unrepeatable = result.at("cooled_by") == "clock"
                                    ? "The clock set the temperature, so another run will differ. One with "
                                      "vrp.cooling repeats exactly."
                                    : ""};
  }

  std::string cards(const Json& /*result*/, const std::filesystem::path& folder) const override {
    return std::filesystem::exists(folder / "routes.csv") ? routes_cards(folder / "routes.csv") : "";
  }

 private:
  Settings settings_;
};

}  // namespace

Problem problem() {
  return {.name = "vrp",
          .single = [] { return std::make_unique<RoutingMode>(); },
          .command = RunCommand{"vrp", "Route a fleet with capacities and time windows", "FILE", "vrp.file"},
          .add_other_commands = add_cost_command,
          .examples = "  atoll vrp deliveries.vrp stop.seconds=10      routes for a fleet\n"};
}

}  // namespace Atoll::vrp
