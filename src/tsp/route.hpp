// What is asked of a tour beyond visiting every city.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

// An open route is a tour through one more city, the hub, that is no distance from any other; its ends are
// the hub's neighbours. So every demand comes down to fixed edges.
class Route {
 public:
  // The instance must outlive the route. Throws InputError if no tour can meet the demands.
  explicit Route(const Instance& instance, bool open = false, int start = kNoCity, int end = kNoCity);

  const Instance& instance() const { return instance_; }
  const Metric& metric() const { return metric_; }
  bool directed() const { return directed_; }
  bool open() const { return open_; }
  int hub() const { return open_ ? instance_.size : kNoCity; }
  // The hub's among them.
  const std::vector<Edge>& fixed_edges() const { return fixed_edges_; }

  // Says in words what a tour fails to do, if anything.
  std::optional<std::string> fault_of(const Tour& tour) const;

  // Turns a tour, with or without its hub, to begin and run as the user will see it.
  Tour present(Tour cycle) const;

 private:
  void check_fixed_edges() const;
  std::string describe(const Edge& edge) const;

  const Instance& instance_;
  Metric metric_;
  bool directed_;
  bool open_;
  int start_;
  int end_;
  std::vector<Edge> fixed_edges_;
};

}  // namespace Atoll::tsp
