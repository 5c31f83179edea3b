#include "vrp/app/keys.hpp"

namespace Atoll::vrp {

Keys routing_keys(Settings& settings) {
  const Choices<LegRounding> roundings{{"nearest", LegRounding::kNearest},
                                       {"tenths", LegRounding::kTenths},
                                       {"thousandths", LegRounding::kThousandths},
                                       {"none", LegRounding::kNone}};
  const Choices<Objective> objectives{{"cost", Objective::kCost}, {"vehicles", Objective::kVehicles}};

  Options& options = settings.options;
  return {
      data_key("vrp.file", settings.file,
               "VRPLIB or Solomon's text, plain or gzipped. `-` is standard input."),
      {.name = "vrp.rounding",
       .field = Field(options.rounding, roundings),
       .automatic = true,
       .help = "Of each leg between coordinates; `tenths` cuts off. Auto: `nearest` for `TYPE : CVRP`, and "
               "otherwise `none`."},
      {.name = "vrp.objective",
       .field = Field(options.objective, objectives),
       .help = "The least `cost`, or the fewest `vehicles` and then the least cost."},
      data_key("vrp.initial", settings.initial, "A solution to start from. The result is never worse."),
      {.name = "vrp.members",
       .field = Field(options.members),
       .bounds = kMembersBounds,
       .automatic = true,
       .help = "The solutions in the population."},
      {.name = "vrp.trials",
       .field = Field(options.trials),
       .bounds = kTrialsBounds,
       .automatic = true,
       .help = "The annealings of regions in a generation; each region gets at least one. Auto: as many as "
               "run at once."},
      {.name = "vrp.iterations",
       .field = Field(options.iterations),
       .bounds = kIterationsBounds,
       .automatic = true,
       .help = "Of ruin and recreate, in each trial."},
      {.name = "vrp.temperature",
       .field = Field(options.temperature),
       .bounds = kTemperatureBounds,
       .automatic = true,
       .help = "At the start, in mean legs between customers."},
      {.name = "vrp.cooling",
       .field = Field(options.cooling),
       .bounds = kCoolingBounds,
       .automatic = true,
       .help = "The generations over which the temperature falls, after which the run has converged. Auto: "
               "`stop.generations`, "
               "or by the clock with `stop.seconds`, or else by the size."},
  };
}

}  // namespace Atoll::vrp
