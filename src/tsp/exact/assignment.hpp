// The assignment problem: each city gets a successor of its own, at the least total cost. A tour is an
// assignment with one cycle, so none is shorter than the cheapest assignment.
#pragma once

#include <cstdint>
#include <vector>

#include "tsp/exact/arc_costs.hpp"

namespace Atoll::tsp {

// The tolls are the dual solution. No arc costs less than the tolls at its ends, and an assigned arc costs
// exactly those. That stays true when an arc is released and forbidden.
struct Assignment {
  explicit Assignment(int cities)
      : successors(cities, kNoCity), predecessors(cities, kNoCity), exit_tolls(cities), entry_tolls(cities) {}

  void release(int from) {
    predecessors[successors[from]] = kNoCity;
    successors[from] = kNoCity;
  }

  std::vector<int> successors;
  std::vector<int> predecessors;
  std::vector<Cost> exit_tolls;
  std::vector<Cost> entry_tolls;
  Cost bound = 0;  // the sum of the tolls, which is the cost once every city has a successor
};

// Extends assignments along shortest augmenting paths, as the Hungarian method does.
class Assigner {
 public:
  // The costs must outlive the assigner.
  explicit Assigner(const ArcCosts& costs);

  // Gives a successor to a city that has none. Returns false, and changes nothing, if the bound would reach
  // the limit, which is at most kLongestTour.
  bool assign(Assignment& assignment, int city, Cost limit);

  // A pinned city keeps its predecessor.
  bool is_pinned(int city) const { return pinned_[city] != 0; }
  void set_pinned(int city, bool pinned) { pinned_[city] = static_cast<std::uint8_t>(pinned); }

  // A measure of the work so far.
  std::int64_t arcs_read() const { return arcs_read_; }

 private:
  // The shortest known path to a city, in costs less tolls.
  struct Path {
    Cost length;
    int from;
    int to;
  };

  // Extends the paths by the arcs of a city, and moves the shortest from `open_` to `settled_`.
  const Path& settle_next(const Assignment& assignment, int from, Cost length_so_far);
  void raise_tolls(Assignment& assignment, int city) const;
  void follow_path(Assignment& assignment) const;

  const ArcCosts& costs_;
  std::vector<std::uint8_t> pinned_;
  std::vector<Path> open_;
  std::vector<Path> settled_;  // in order of length
  std::int64_t arcs_read_ = 0;
};

}  // namespace Atoll::tsp
