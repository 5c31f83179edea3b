#include "tsp/batch/task.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "tsp/batch/run_pools.hpp"
#include "tsp/checks.hpp"
#include "tsp/eax/sizing.hpp"

namespace Atoll::tsp {
namespace {

constexpr int kAnyCities = std::numeric_limits<int>::max();
constexpr std::int64_t kNoLimit = RunLimits::kNone;

// A small population is enough for most small instances, and independent runs that disagree reveal the
// others. On larger instances, one large population does better than several small ones.
struct EffortRow {
  int max_cities;
  int population;
  double adoption;
  std::int64_t stall;  // most of the wait for convergence would find nothing
  int agreeing_runs;
  int max_runs;
};
// clang-format off
constexpr std::array kEffortBySize{
    //        cities       population  adoption  stall     agreeing  runs
    EffortRow{128,         32,         0.1,      6,        5,        16},
    EffortRow{256,         96,         0.1,      8,        3,        8},
    EffortRow{640,         512,        0.2,      8,        1,        1},
    EffortRow{1280,        640,        0.3,      14,       1,        1},
    EffortRow{kAnyCities,  1024,       0.3,      kNoLimit, 1,        1}};
// clang-format on

Effort effort_for(int graph_cities, const Options& options) {
  const EffortRow& usual = *std::ranges::find_if(
      kEffortBySize, [&](const EffortRow& row) { return graph_cities <= row.max_cities; });
  // A warm start may lead for most of a run, while the others catch up.
  const std::int64_t usual_stall = options.tsp.initial.empty() ? usual.stall : kNoLimit;
  return {.seed = static_cast<std::uint64_t>(options.seed),
          .population = options.ga.population.value_or(usual.population),
          .children = options.tsp.children.value_or(children_for(graph_cities)),
          .adoption = options.tsp.adoption.value_or(usual.adoption),
          .limits = {options.stop.generations.value_or(kNoLimit), options.stop.stall.value_or(usual_stall)},
          .agreeing_runs = options.batch.seeds.value_or(usual.agreeing_runs),
          .max_runs = options.batch.seeds.value_or(usual.max_runs),
          .tries_proof = !options.batch.seeds && !options.ga.population};
}

}  // namespace

Task make_task(Instance instance, Options options, const Placement& placement) {
  refuse_if(options.tsp.bound.value_or(false), "tsp.bound",
            "a batch computes no bounds; remove it, or solve the instances one by one");
  const int graph_cities = checked_spec(instance, options).graph_cities();
  const Effort effort = effort_for(graph_cities, options);
  if (const auto shortage = memory_shortage(pooled_run_bytes(graph_cities, effort.population),
                                            kPoolShareOfMemory * bytes_available(placement), placement))
    throw OptionError("ga.population", "each run " + *shortage + " for it; lower it");
  return {std::move(instance), std::move(options), effort};
}

Bytes TourSolution::encode() const {
  ByteWriter writer;
  writer.put(length).put(mean_length).put(worst_length).put(evaluations);
  return writer.put(std::int32_t{runs}).put(std::int32_t{passable}).put_array(order).take();
}

TourSolution TourSolution::decode(ByteView content) {
  ByteReader reader(content);
  TourSolution solution;
  solution.length = reader.get<double>();
  solution.mean_length = reader.get<double>();
  solution.worst_length = reader.get<double>();
  solution.evaluations = reader.get<std::int64_t>();
  solution.runs = reader.get<std::int32_t>();
  solution.passable = reader.get<std::int32_t>() != 0;
  solution.order = reader.get_array<int>();
  return solution;
}

}  // namespace Atoll::tsp
