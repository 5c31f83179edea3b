#include "vrp/app/keys.hpp"

#include "vrp/checks.hpp"
#include "vrp/schedule.hpp"

namespace Atoll::vrp {

Keys routing_keys(Settings& settings) {
  const Choices<LegRounding> roundings{{"nearest", LegRounding::kNearest},
                                       {"tenths", LegRounding::kTenths},
                                       {"thousandths", LegRounding::kThousandths},
                                       {"none", LegRounding::kNone}};
  const Choices<PointFormat> formats{{"xy", PointFormat::kPlane},
                                     {"latlon", PointFormat::kLatitudeFirst},
                                     {"lonlat", PointFormat::kLongitudeFirst}};
  const Choices<Objective> objectives{{"cost", Objective::kCost}, {"vehicles", Objective::kVehicles}};

  VrpOptions& options = settings.options.vrp;
  return {
      data_key("vrp.file", settings.file,
               "VRPLIB or Solomon's text, plain or gzipped. `-` is standard input."),
      {.name = "vrp.format",
       .field = Field(settings.format, formats),
       .automatic = true,
       .help = "What the coordinates are. `latlon` and `lonlat` are degrees, whose legs are great circles in "
               "kilometres."},
      {.name = "vrp.speed",
       .field = Field(options.speed),
       .bounds = kSpeedBounds,
       .help = "The distance that a vehicle covers in one unit of time. Without it a leg's length is its "
               "time, and windows on the globe are refused."},
      {.name = "vrp.rounding",
       .field = Field(options.rounding, roundings),
       .automatic = true,
       .help = "Of each leg between coordinates; `tenths` cuts off. Auto: `nearest` for `TYPE : CVRP`, and "
               "otherwise `none`."},
      {.name = "vrp.objective",
       .field = Field(options.objective, objectives),
       .help = "The least `cost`, or the fewest `vehicles` and then the least cost."},
      data_key("vrp.initial", settings.initial,
               "A solution to start from; for a batch, a solution a line. The result is never worse."),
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
      {.name = "vrp.width",
       .field = Field(options.width),
       .bounds = kWidthBounds,
       .automatic = true,
       .help = "The moves that a trial tries side by side in each round. On a GPU each takes a warp."},
      {.name = "vrp.rounds",
       .field = Field(options.rounds),
       .bounds = kRoundsBounds,
       .automatic = true,
       .help = "Of each trial."},
      {.name = "vrp.temperature",
       .field = Field(options.temperature),
       .bounds = kTemperatureBounds,
       .automatic = true,
       .help = "At the start, in mean legs between customers."},
      {.name = "vrp.breeding",
       .field = Field(options.breeding),
       .bounds = kBreedingBounds,
       .automatic = true,
       .help = "The last share of the search, in which the members take routes from each other."},
      {.name = "vrp.cooling",
       .field = Field(options.cooling),
       .bounds = kCoolingBounds,
       .automatic = true,
       .help = "The generations over which the temperature falls, after which the run has converged. Auto: "
               "`stop.generations`, "
               "or by the clock with `stop.seconds`, or else by the size."},
  };
}

Keys routing_batch_keys(Settings& settings) {
  Keys keys = routing_keys(settings);
  std::erase_if(keys, [](const Key& key) { return key.name == "vrp.file"; });
  return keys;
}

}  // namespace Atoll::vrp
