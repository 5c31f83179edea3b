#include "vrp/app/problem.hpp"

#include <fmt/core.h>

#include "app/report/batch_cards.hpp"
#include "app/report/csv_rows.hpp"
#include "io/output_file.hpp"
#include "vrp/app/batch_results.hpp"
#include "vrp/app/day_cards.hpp"
#include "vrp/app/day_run.hpp"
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
    return {"best.sol", "plan.json", "routes.csv", "routes.geojson", "unassigned.csv"};
  }

  Output run(const Config& config, Session& session, const std::filesystem::path& folder) override {
    Input input = read_input(settings_, config, session.placement().threads);
    if (auto* const day = std::get_if<LabelledDay>(&input))
      return run_day(std::move(*day), settings_, session, folder);
    return run_instance(std::get<Instance>(std::move(input)), session, folder);
  }

  Captions captions(const Json& result) const override {
    html::Figures figures{{"Vehicles", html::number(result.at("vehicles").get<double>())}};
    const std::string roughly = result.value("estimated", false) ? ", estimated" : "";
    if (result.contains("kilometres"))
      figures.emplace_back("Kilometres" + roughly,
                           html::number(std::round(result.at("kilometres").get<double>())));
    if (result.contains("hours"))
      figures.emplace_back("Hours" + roughly, fmt::format("{:.1f}", result.at("hours").get<double>()));
    if (result.contains("longest_workload"))
      figures.emplace_back("Left out", html::number(result.at("unassigned").get<double>()));
    return {.measure = "Cost",
            .digits = result.contains("hours") ? 6 : 9,
            .first_figures = figures,
            .why_unrepeatable = result.at("cooled_by") == "clock"
                                    ? "The clock set the temperature, so another run will differ. One with "
                                      "vrp.cooling repeats exactly."
                                    : ""};
  }

  std::string cards(const Json& result, const std::filesystem::path& folder) const override {
    if (!std::filesystem::exists(folder / "routes.csv")) return "";
    if (!result.contains("longest_workload")) return routes_cards(folder / "routes.csv");
    std::string cards;
    const std::filesystem::path file = folder / "plan.json";
    if (const auto fault = read_json(read_text(file, kAlwaysUtf8),
                                     [&](const Json& plan) { cards = day_cards(PlanView(plan)); }))
      throw InputError(file, *fault + kRemedy);
    return cards;
  }

 private:
  Output run_instance(Instance read, Session& session, const std::filesystem::path& folder) {
    Options& options = settings_.options;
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
    Output output{routing_fields(options.vrp, instance.places.name, customers)};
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
  return {
      .name = "vrp",
      .single = [] { return std::make_unique<RoutingMode>(); },
      .batch = [] { return std::make_unique<RoutingBatchMode>(); },
      .recognises_batch = holds_fleets,
      .command =
          RunCommand{.name = "vrp",
                     .help = "Plan a fleet's routes from a table of stops, VROOM's JSON or VRPLIB",
                     .argument = "FILE",
                     .key = "vrp.file",
                     .usual_keys =
                         "  vrp.vehicles=vans.csv       a table of them, or their number\n"
                         "  vrp.capacity=800            what each carries\n"
                         "  vrp.matrix=FILE             the travel times; or vrp.speed, for estimates\n"
                         "  vrp.objective=balance       shares the work evenly\n"},
      .add_other_commands =
          [](CommandLine& line) {
            add_cost_command(line);
            add_vroom_command(line);
          },
      .examples = "  atoll vrp orders.csv vrp.vehicles=vans.csv vrp.speed=30    a sheet for each driver\n"};
}

}  // namespace Atoll::vrp
