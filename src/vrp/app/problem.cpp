#include "vrp/app/problem.hpp"

#include <fmt/core.h>

#include "app/report/batch_cards.hpp"
#include "io/output_file.hpp"
#include "vrp/app/batch_results.hpp"
#include "vrp/checks.hpp"
#include "vrp/io/route_files.hpp"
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
  std::vector<std::string> result_files() const override {
    return {"best.sol", "routes.csv", "routes.geojson"};
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    Options& options = settings_.options;
    Instance read = with_format(read_instance(config.text("vrp.file"), config.encoding()), settings_.format);
    const int customers = read.places.size - 1;
    if (settings_.initial) options.vrp.initial = read_solution(*settings_.initial, read);
    session.observer().note(fmt::format("read {} customers", customers));
    session.reserve(kWritingSecondsPerCustomer * customers);

    const Task task(std::move(read), options.vrp, options.data_checks(), session.placement().threads);
    const auto write_solution = [&](const Answer& best) {
      write_file(folder / "best.sol", format_solution(best.routes, best.cost));
    };
    const Answer answer = search_routes(task, options, session, write_solution);
    // A run that is interrupted may yet find a solution.
    if (!is_interruption(session.summary().stopped_by)) answer.require_solution();
    if (!session.communicator().is_root()) return {};

    const Instance& instance = task.instance();
    Output output{{{"best", nullptr},
                   {"population", options.vrp.members.value_or(1)},
                   {"instance", instance.places.name},
                   {"customers", customers},
                   {"vehicles", 0},
                   {"unassigned", customers},
                   {"cooled_by", options.vrp.cooling ? "generations" : "clock"}}};
    if (!answer.violations.empty()) {
      session.observer().warn("there is no solution yet: in the best routes, " + answer.violations.front());
      return output;
    }
    write_solution(answer);
    write_file(folder / "routes.csv", format_visits(instance, task.prepared().legs(), answer.routes));
    if (instance.places.norm == geo::Norm::kSphere)
      write_file(folder / "routes.geojson", format_geojson(instance, task.prepared().legs(), answer.routes));
    const std::string cost = cost_text(answer.cost);
    output.fields.update(
        {{"best", Json::parse(cost)}, {"vehicles", answer.routes.size()}, {"unassigned", 0}});
    output.text = cost + "\n";
    return output;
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

class RoutingBatchMode : public Mode {
 public:
  CommonOptions& options() override { return settings_.options; }
  Keys keys() override { return routing_batch_keys(settings_); }
  void check(const Config& /*config*/) override { check_batch_options(settings_.options); }
  std::vector<std::string> result_files() const override { return {"routes.txt", "lengths.csv"}; }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    BatchInput input(settings_, config, session);
    Journal journal(folder / Journal::kFileName);
    run_batch(input, session, journal);
    if (!session.communicator().is_root()) return {};
    return write_batch_results(input, journal, folder, session);
  }

  Captions captions(const Json& /*result*/) const override { return {.measure = "Mean cost"}; }
  std::string cards(const Json& /*result*/, const std::filesystem::path& folder) const override {
    return length_cards(folder / "lengths.csv");
  }

 private:
  Settings settings_;
};

}  // namespace

Problem problem() {
  return {.name = "vrp",
          .single = [] { return std::make_unique<RoutingMode>(); },
          .batch = [] { return std::make_unique<RoutingBatchMode>(); },
          .recognises_batch = holds_fleets,
          .command = RunCommand{"vrp", "Route a fleet with capacities and time windows", "FILE", "vrp.file"},
          .add_other_commands = add_cost_command,
          .examples = "  atoll vrp deliveries.vrp stop.seconds=10      routes for a fleet\n"};
}

}  // namespace Atoll::vrp
