#include "tsp/app/keys.hpp"

#include "tsp/checks.hpp"

namespace Atoll::tsp {

Keys tour_keys(Settings& settings) {
  const Choices<FileFormat> formats{{"xy", FileFormat::kPlane},
                                    {"latlon", FileFormat::kLatitudeFirst},
                                    {"lonlat", FileFormat::kLongitudeFirst},
                                    {"matrix", FileFormat::kMatrix},
                                    {"pairs", FileFormat::kPairs}};
  const Choices<char> decimal_marks{{"point", '.'}, {"comma", ','}};
  const Choices<DistanceKind> distances{{"exact", DistanceKind::kExact},
                                        {"manhattan", DistanceKind::kManhattan},
                                        {"maximum", DistanceKind::kMaximum}};
  const Choices<RouteKind> routes{{"closed", RouteKind::kClosed}, {"open", RouteKind::kOpen}};
  const Choices<TspMethod> methods{{"whole", TspMethod::kWhole}, {"regions", TspMethod::kRegions}};

  TspOptions& options = settings.options.tsp;
  return {
      data_key("tsp.file", settings.file,
               "Points or distances, as TSPLIB, a table, JSON, GeoJSON or .npy; plain or gzipped. `-` is "
               "standard input."),
      {.name = "tsp.format",
       .field = Field(settings.format, formats),
       .automatic = true,
       .help = "What a table holds, where that is not plain to see. `latlon` and `lonlat` differ in the "
               "order of columns whose names do not say."},
      {.name = "tsp.columns",
       .field = Field(settings.columns),
       .automatic = true,
       .help = "A table's coordinate columns, by name or 1-based number, as in `x,y` or `3,2`. With "
               "`tsp.format=latlon`, latitude comes first. Also the cost in a list of pairs, or the matrix "
               "in JSON."},
      {.name = "tsp.decimal",
       .field = Field(settings.decimal_mark, decimal_marks),
       .automatic = true,
       .help = "A table's decimal mark. The other mark may then separate thousands."},
      {.name = "tsp.distance",
       .field = Field(settings.distance, distances),
       .automatic = true,
       .help = "Auto keeps a TSPLIB file's rounding; `exact` drops it. `manhattan` and `maximum` replace the "
               "Euclidean distance between points of other files."},
      {.name = "tsp.route",
       .field = Field(options.route, routes),
       .help = "An open route does not return to its start."},
      {.name = "tsp.start",
       .field = Field(settings.start),
       .help = "The route's first city, by name or 1-based number."},
      {.name = "tsp.end", .field = Field(settings.end), .help = "An open route's last city."},
      data_key("tsp.initial", settings.initial,
               "A tour to start from; for a batch, a tour a line. The result is never longer."),
      {.name = "tsp.children",
       .field = Field(options.children),
       .bounds = kChildrenBounds,
       .automatic = true,
       .help = "Children that EAX tries for each pair of parents."},
      {.name = "tsp.adoption",
       .field = Field(options.adoption),
       .bounds = bounds::kFraction,
       .automatic = true,
       .help = "The share of a pair's improving children that are adopted together; 0 adopts the best alone. "
               "More converges sooner, on slightly longer tours."},
      {.name = "tsp.method",
       .field = Field(options.method, methods),
       .automatic = true,
       .help = "One population for the `whole` tour, or passes over its `regions`. Auto: whole if the "
               "population or the islands are set, and otherwise by the size, the budget and the workers."},
      {.name = "tsp.passes",
       .field = Field(options.passes),
       .automatic = true,
       .max_bytes = 4000,  // a valid one is ASCII, so escapes at most double it
       .help = "The schedule of passes, as in `lk:2000:100,eax:3000:60`. Auto: from the measured speed."},
      {.name = "tsp.merge",
       .field = Field(options.merge),
       .automatic = true,
       .help = "Whether identical places are searched as one, and then visited in a row."},
      {.name = "tsp.bound",
       .field = Field(options.bound),
       .role = Role::kChangeable,
       .help = "`true` also computes a lower bound, and so the most by which the tour exceeds the optimum."},
  };
}

Keys batch_keys(Settings& settings) {
  const Choices<BatchFormat> formats{{"lines", BatchFormat::kLines}, {"files", BatchFormat::kFiles}};
  Keys keys = tour_keys(settings);
  std::erase_if(keys, [](const Key& key) { return key.name == "tsp.file"; });
  return keys +
         Keys{
             {.name = "batch.format",
              .field = Field(settings.batch_format, formats),
              .automatic = true,
              .help = "Whether a text holds an instance on each of its `lines`, or is one of several `files` "
                      "that hold one each."},
             {.name = "batch.seeds",
              .field = Field(settings.options.batch.seeds),
              .bounds = kSeedsBounds,
              .automatic = true,
              .help =
                  "Runs for each instance, of which the best is kept. Auto: until independent runs agree."},
         };
}

}  // namespace Atoll::tsp
