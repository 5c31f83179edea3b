// A plan.json as the report needs it, and its numbers in words for people.
#pragma once

#include "io/json.hpp"
#include "vrp/app/route_map.hpp"

namespace Atoll::vrp {

struct PlanView {
  struct Step {
    std::string type;
    std::string name;
    int number = 0;  // among its route's stops, from 1, if it is one
    std::optional<Point> position = {};
    double arrival = 0;
    double begins = 0;
    double leaves = 0;
    std::vector<double> load = {};
    std::vector<std::string> cells = {};
    std::string explanation = {};  // if it is left out
  };

  struct Route {
    std::string name;
    std::vector<Step> steps;
    int stops = 0;
    std::optional<double> distance = {};
  };

  // It may throw the JSON library's exceptions, and std::invalid_argument.
  explicit PlanView(const Json& plan);

  // Nothing unless every stop has coordinates.
  std::optional<RouteMap> map() const;

  std::string moment(double time) const;
  std::string duration(double length) const;
  std::string distance(double length) const;
  std::string load(const std::vector<double>& amounts) const;
  // What a reader must know of the times, if anything.
  std::string remark() const;

  std::vector<Route> routes;
  std::vector<Step> left_out;
  std::vector<std::string> dimensions;
  std::vector<std::string> columns;
  std::string estimate;
  bool has_times = true;
  bool has_seconds = true;
  bool has_metres = true;
  bool is_on_globe = true;
  double first_time = 0;
  double last_time = 0;
};

}  // namespace Atoll::vrp
