#include "app/keys.hpp"

namespace Atoll {

std::vector<Key> tsp_keys() {
  using enum Type;
  // clang-format off
  return {
      {"tsp.file", kPath, "", "A TSPLIB file, a table of points, or a distance matrix; plain or gzipped.", 0, 0, {},
       Role::kData},
      {"tsp.format", kText, "auto", "What a table holds, where that is not plain to see.", 0, 0,
       {"xy", "latlon", "matrix"}},
      {"tsp.columns", kText, "auto", "A table's coordinate columns, by name or 1-based number, as in `x,y` or "
       "`3,2`. With `tsp.format=latlon`, latitude comes first."},
      {"tsp.decimal", kText, "auto", "A table's decimal mark. The other mark may then separate thousands.", 0, 0,
       {"point", "comma"}},
      {"tsp.distance", kText, "auto", "Auto keeps a TSPLIB file's rounding; `exact` drops it.", 0, 0, {"exact"}},
      {"tsp.route", kText, "closed", "An open route does not return to its start.", 0, 0, {"closed", "open"}},
      {"tsp.start", kText, "", "The route's first city, by name or 1-based number."},
      {"tsp.end", kText, "", "An open route's last city."},
      {"tsp.initial", kPath, "", "A tour to start from. The result is never longer.", 0, 0, {}, Role::kData},
      {"tsp.children", kInteger, "auto", "Children that EAX tries for each pair of parents.", 1, 256},
      {"tsp.adoption", kReal, "auto", "The share of a pair's improving children that are adopted together; 0 adopts the "
       "best alone. More converges sooner, on slightly longer tours.", 0, 1},
  };
  // clang-format on
}

}  // namespace Atoll
