// An instance, with what is asked of its tour beyond visiting every city.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tsp/instance.hpp"

namespace Atoll::tsp {

// An open route is a tour through a dummy city that is no distance from any other; its ends are that city's
// neighbours. So every constraint becomes a fixed edge.
class TourSpec {
 public:
  // The instance must outlive the spec. Throws InputError if no tour can meet the constraints.
  explicit TourSpec(const Instance& instance, bool open = false, int start = kNoCity, int end = kNoCity);

  // The same for an instance that the spec is to keep.
  TourSpec(const std::shared_ptr<const Instance>& instance, bool open, int start, int end)
      : TourSpec(*instance, open, start, end) {
    owned_ = instance;
  }

  const Instance& instance() const { return instance_; }
  const Metric& metric() const { return metric_; }
  bool directed() const { return directed_; }
  // Each is two in the graph where distances are one-way.
  int graph_cities() const { return directed_ ? 2 * instance_.size : instance_.size; }
  bool open() const { return open_; }
  int dummy_city() const { return open_ ? instance_.size : kNoCity; }
  // Including those at the dummy city.
  const std::vector<Edge>& fixed_edges() const { return fixed_edges_; }

  // Names a fixed edge or end that the tour lacks, if there is one.
  std::optional<std::string> violation_in(const Tour& tour) const;

  // Rotates and reflects a tour, with or without the dummy city, to the start and direction that the user
  // will see.
  Tour canonical(Tour cycle) const;

 private:
  void check_fixed_edges() const;
  std::string describe(const Edge& edge) const;

  std::shared_ptr<const Instance> owned_;
  const Instance& instance_;
  Metric metric_;
  bool directed_;
  bool open_;
  int start_;
  int end_;
  std::vector<Edge> fixed_edges_;
};

}  // namespace Atoll::tsp
