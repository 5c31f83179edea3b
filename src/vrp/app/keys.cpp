#include "vrp/app/keys.hpp"

#include "vrp/checks.hpp"
#include "vrp/schedule.hpp"

namespace Atoll::vrp {

Keys day_keys(Settings& settings) {
  const Choices<MatrixUnit> units{{"seconds", MatrixUnit::kSeconds},       {"minutes", MatrixUnit::kMinutes},
                                  {"hours", MatrixUnit::kHours},           {"metres", MatrixUnit::kMetres},
                                  {"kilometres", MatrixUnit::kKilometres}, {"miles", MatrixUnit::kMiles}};
  const Choices<char> decimal_marks{{"point", '.'}, {"comma", ','}};
  return {
      {.name = "vrp.vehicles",
       .field = Field(settings.vehicles),
       .bounds = {1, Day::kMaxVehicles},
       .role = Role::kData,
       .help = "How many there are or, for a table of stops, a table of them. Without it, there are enough."},
      {.name = "vrp.capacity",
       .field = Field(settings.capacity),
       .help = "What a vehicle holds of each of a table's loads, as in `800`, `800,6` or `kg=800`."},
      {.name = "vrp.depot",
       .field = Field(settings.depot),
       .help = "The name or id of the row at which vehicles start and end. Without it, the one called a "
               "depot, or else the first."},
      {.name = "vrp.shift",
       .field = Field(settings.shift),
       .help = "The vehicles' working hours, as in `8:00-17:00`."},
      data_key("vrp.matrix", settings.matrix,
               "The travel times between a table's rows, in any form that `atoll tsp` reads."),
      {.name = "vrp.matrix_unit",
       .field = Field(settings.matrix_unit, units),
       .automatic = true,
       .help = "Auto: seconds or, with `vrp.speed`, the metres or kilometres that the coordinates bear out."},
      {.name = "vrp.columns",
       .field = Field(settings.columns),
       .automatic = true,
       .help = "A table's coordinate columns, by name or 1-based number."},
      {.name = "vrp.decimal",
       .field = Field(settings.decimal_mark, decimal_marks),
       .automatic = true,
       .help = "A table's decimal mark. The other mark may then separate thousands."},
      {.name = "vrp.locked",
       .field = Field(settings.locked),
       .help = "Stops, by name or id, that keep their vehicle and their order in `vrp.initial`; or vehicles, "
               "for all their stops."},
  };
}

namespace {

Keys search_keys(Settings& settings) {
  const Choices<LegRounding> roundings{{"nearest", LegRounding::kNearest},
                                       {"tenths", LegRounding::kTenths},
                                       {"thousandths", LegRounding::kThousandths},
                                       {"none", LegRounding::kNone}};
  const Choices<PointFormat> formats{{"xy", PointFormat::kPlane},
                                     {"latlon", PointFormat::kLatitudeFirst},
                                     {"lonlat", PointFormat::kLongitudeFirst}};
  const Choices<Objective> objectives{
      {"cost", Objective::kCost}, {"vehicles", Objective::kVehicles}, {"balance", Objective::kBalance}};

  VrpOptions& options = settings.options.vrp;
  return {
      {.name = "vrp.format",
       .field = Field(settings.format, formats),
       .automatic = true,
       .help = "What the coordinates are. `latlon` and `lonlat` are degrees, whose legs are great circles in "
               "kilometres."},
      {.name = "vrp.speed",
       .field = Field(options.speed),
       .bounds = kSpeedBounds,
       .help = "For a table or VROOM's input without travel times, in km/h. Otherwise the distance covered "
               "in one unit of "
               "time; without it a leg's length is its time, and windows on the globe are refused."},
      {.name = "vrp.rounding",
       .field = Field(options.rounding, roundings),
       .automatic = true,
       .help = "Of each leg between coordinates; `tenths` cuts off. Auto: `nearest` for `TYPE : CVRP`, and "
               "otherwise `none`."},
      {.name = "vrp.objective",
       .field = Field(options.objective, objectives),
       .help = "The least `cost`. Or before that the fewest `vehicles`, or `balance`: the least travel and "
               "work on the longest route."},
      data_key(
          "vrp.initial", settings.initial,
          "A solution or a plan to start from; for a batch, a solution a line. The result is never worse."),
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

}  // namespace

Keys routing_keys(Settings& settings) {
  return Keys{data_key("vrp.file", settings.file,
                       "A table of stops, VROOM's JSON, VRPLIB or Solomon's text, plain or gzipped. `-` is "
                       "standard input.")} +
         day_keys(settings) + search_keys(settings);
}

Keys routing_batch_keys(Settings& settings) { return search_keys(settings); }

}  // namespace Atoll::vrp
