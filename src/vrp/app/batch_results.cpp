#include "vrp/app/batch_results.hpp"

#include <fmt/core.h>

#include "app/run/batch_tally.hpp"
#include "cluster/in_order.hpp"
#include "io/output_file.hpp"
#include "vrp/io/route_files.hpp"
#include "vrp/itinerary.hpp"

namespace Atoll::vrp {
namespace {

// One instance's part of each file, and of the figures.
struct InstanceRows {
  std::string routes;
  std::string lengths;
  std::optional<double> cost = {};
  std::optional<double> reference = {};
  std::string failure = {};
};

InstanceRows rows_of(std::int64_t index, const BatchInput::Loaded& loaded,
                     const std::optional<Atoll::Solution>& stored, bool has_references) {
  const Task& task = *loaded.task.task;
  const geo::Places& places = task.instance().places;
  InstanceRows rows{"\n", fmt::format("{},{},", instance_label(places.name, index), places.size)};
  const std::string no_reference = has_references ? ",," : "";
  if (!stored) {
    rows.lengths += no_reference + ",\n";
    return rows;
  }
  const BatchSolution solution = BatchSolution::decode(stored->content);
  const Answer answer = task.answer_from(solution.routes);
  if (answer.violations.empty() != solution.is_feasible) {
    throw RunError(
        fmt::format("the journal's routes do not fit {}; start again with --overwrite", loaded.origin));
  }
  if (!solution.is_feasible) {
    rows.lengths += "inf" + no_reference + ",\n";
    rows.failure = fmt::format("for {}, {}", loaded.origin, answer.violations.front());
    return rows;
  }
  rows.routes = format_routes_line(answer.routes);
  rows.cost = answer.cost;
  rows.reference = loaded.reference;
  const std::string reference = loaded.reference ? fmt::format(",{},{:.6g}", cost_text(*loaded.reference),
                                                               excess_over(answer.cost, *loaded.reference))
                                                 : no_reference;
  rows.lengths += fmt::format("{}{},{}\n", cost_text(answer.cost), reference, answer.routes.size());
  return rows;
}

}  // namespace

Output write_batch_results(BatchInput& input, Journal& journal, const std::filesystem::path& folder,
                           const Session& session) {
  const bool has_references = input.has_references();
  OutputFile routes(folder / "routes.txt");
  OutputFile lengths(folder / "lengths.csv");
  lengths.write(
      bytes_of(fmt::format("instance,cities,length{},vehicles\n", has_references ? ",reference,gap" : "")));

  std::int64_t next_index = 0;
  const auto next = [&]() -> std::function<InstanceRows()> {
    std::function<BatchInput::Loaded()> load = input.next_entry();
    if (!load) return {};
    const std::int64_t index = next_index++;
    return [&, index, load = std::move(load), solution = journal.read(index)] {
      const BatchInput::Loaded loaded = load();
      input.check_unchanged(index, loaded.task.task->fingerprint());
      return rows_of(index, loaded, solution, has_references);
    };
  };
  BatchTally tally;
  std::vector<std::string> failures;
  input.rewind();
  run_in_order<InstanceRows>(session.placement().threads, next, [&](const InstanceRows& rows) {
    routes.write(bytes_of(rows.routes));
    lengths.write(bytes_of(rows.lengths));
    tally.add(rows.cost, rows.reference);
    if (!rows.failure.empty()) failures.push_back(rows.failure);
  });
  if (next_index != journal.instances()) throw BatchChanged();
  routes.commit();
  lengths.commit();
  if (!failures.empty()) {
    const std::string message = fmt::format(
        "no solution was found for {} instance(s), which have inf in lengths.csv: {}; add vehicles, or raise "
        "vrp.cooling",
        failures.size(), summarise(failures));
    if (session.summary().stopped_by == StopReason::kConverged) throw RunError(message);
    // They count among the unsolved below, but a resume will not try them again.
    session.observer().warn(message);
  }
  tally.describe("solutions", "routes.txt", session.observer());
  return {tally.fields(), fmt::format("{:.10g}\n", tally.mean())};
}

}  // namespace Atoll::vrp
