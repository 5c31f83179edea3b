#include "api/batch_task.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>

#include "api/tsp_session.hpp"
#include "kernels/common/portable.hpp"

namespace Atoll {
namespace {

constexpr int kAnyCities = std::numeric_limits<int>::max();
constexpr std::int64_t kNoLimit = std::numeric_limits<std::int64_t>::max();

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

constexpr int kBatchCitiesPerChild = 64;
constexpr int kBatchMinChildren = 24;
constexpr int kBatchMaxChildren = 256;

// A population's tours and room for their edits, for each city of each individual.
constexpr double kBytesPerGene = 48;

tsp::Effort effort_for(int graph_cities, const Options& options) {
  const EffortRow& usual = *std::ranges::find_if(
      kEffortBySize, [&](const EffortRow& row) { return graph_cities <= row.max_cities; });
  // A warm start may lead for most of a run, while the others catch up.
  const std::int64_t usual_stall = options.tsp.initial.empty() ? usual.stall : kNoLimit;
  return {.seed = static_cast<std::uint64_t>(options.seed),
          .population = options.ga.population.value_or(usual.population),
          .children = options.tsp.children.value_or(
              std::clamp(graph_cities / kBatchCitiesPerChild, kBatchMinChildren, kBatchMaxChildren)),
          .adoption = options.tsp.adoption.value_or(usual.adoption),
          .limits = {options.stop.generations.value_or(kNoLimit), options.stop.stall.value_or(usual_stall)},
          .agreeing_runs = options.batch.seeds.value_or(usual.agreeing_runs),
          .max_runs = options.batch.seeds.value_or(usual.max_runs)};
}

void check_population_fits(int graph_cities, int population, const Placement& placement) {
  constexpr double kMebibyte = 0x1p20;
  const double needed = kBytesPerGene * graph_cities * population;
  const auto available =
      static_cast<double>(placement.on_gpu() ? placement.gpu_memory : placement.host_memory) / 2;
  if (needed <= available) return;
  throw OptionError("ga.population",
                    fmt::format("{} individuals need {:.0f} MiB, and a run may take {:.0f} MiB; lower it",
                                population, needed / kMebibyte, available / kMebibyte));
}

}  // namespace

tsp::Task make_task(SourcedItem item, const Options& common, const Placement& placement) {
  Options options = common;
  if (item.tsp) options.tsp = std::move(*item.tsp);
  if (options.tsp.bound.value_or(false))
    throw OptionError("tsp.bound",
                      "a batch computes no bounds; remove it, or solve the instances one by one");
  tsp::Effort effort;
  try {
    const tsp::Route route = make_route(item.instance, options);
    check_warm_start(route, options.tsp.initial);
    const int graph_cities = item.instance.size * (route.directed() ? 2 : 1);
    effort = effort_for(graph_cities, options);
    check_population_fits(graph_cities, effort.population, placement);
  } catch (const OptionError& error) {
    throw OptionError(error.option(), item.origin + ": " + error.complaint());
  } catch (const InputError& error) {
    throw InputError(item.origin + ": " + error.what());
  }
  return {.instance = std::move(item.instance),
          .open = options.tsp.route == RouteKind::kOpen,
          .start = options.tsp.start.value_or(tsp::kNoCity),
          .end = options.tsp.end.value_or(tsp::kNoCity),
          .warm_start = std::move(options.tsp.initial),
          .effort = effort};
}

}  // namespace Atoll
