// The Lin-Kernighan heuristic, with a sequential 3-opt move as its step. That includes Or-opt moves, which
// reverse nothing and so also serve asymmetric distances.
//
// Removing the edge (t1, t2) leaves a path from t2 to t1. A step adds (t2, t3), removes (t3, t4), adds (t4,
// t5) and removes (t5, t6), which leaves a path from t6. Steps go on until closing the path gives a shorter
// tour. Till then the tour is not touched: the steps are a list of reversals, through which positions are
// mapped.
#pragma once

#include <array>
#include <vector>

#include "tsp/local/reversible_tour.hpp"
#include "tsp/local/search_graph.hpp"

namespace Atoll::tsp {

class LinKernighan {
 public:
  // Both must outlive the search, which reads only the first group of candidates.
  LinKernighan(const SearchGraph& graph, ReversibleTour& tour);

  // Applies a move that begins by removing an edge of t1, if it finds one that shortens the tour, and returns
  // the gain. Appends the cities whose edges it changed. Only the closing edge may weigh `weight_limit` or
  // more.
  Cost improve(int t1, Cost weight_limit, std::vector<int>& changed);

  // Must be called for each city whose edges someone else has changed.
  void refresh(int city);

 private:
  // The lengths of a city's edges in the tour.
  struct Edges {
    int neighbour;                // at the first of them
    std::array<Cost, 2> lengths;  // kUnremovable for a fixed edge, and for one that a step has removed
  };
  // Of the path's indices from `first` to `last`.
  struct Reversal {
    int first;
    int last;
  };
  // Where a city lies in the path, and its neighbours in the tour on the sides of the path's start and end.
  struct Place {
    int index;
    int before;
    int after;
  };
  enum class StepKind {
    kTwoOpt,        // t4 is before t3, and the step ends there
    kTwoTwoOpt,     // t4 is before t3, and a second 2-opt move follows
    kSwapPaths,     // t4 is after t3, and t6 after t5: the Or-opt move
    kReversePaths,  // t4 is after t3, and t6 before t5
  };
  struct Step {
    Cost gain;  // the edges removed so far, less those added
    StepKind kind;
    int t3, t4, t5, t6;
    int t3_index, t5_index;
  };

  Cost search(int t2);
  // Returns true if it found a step after which closing the path gains. Otherwise `best` has the most gain.
  bool find_step(Cost gain, Step& best) const;
  bool extend_two_opt(Step step, Step& best) const;
  bool extend_cycle(Step step, Step& best) const;
  bool consider(const Step& step, Step& best) const;
  void take(const Step& step);

  Place place_of(int city) const;
  Cost length_of(int city, int neighbour) const {
    return edges_[city].lengths[int{edges_[city].neighbour != neighbour}];
  }
  void remove(int one, int other);
  void restore_removed();
  void set_length(int one, int other, Cost length);

  struct RemovedEdge {
    int one;
    int other;
    Cost length;
  };

  SearchGraph graph_;
  ReversibleTour& tour_;
  std::vector<Edges> edges_;

  // The search in progress.
  Cost weight_limit_ = kForbidden;
  int t1_ = kNoCity;
  int t2_ = kNoCity;  // the path's start, after the steps so far
  int origin_ = 0;    // the position of the first t2
  bool forward_ = true;
  std::vector<Reversal> reversals_;
  std::vector<TwoOptMove> moves_;  // the same, by cities
  std::vector<RemovedEdge> removed_;
};

}  // namespace Atoll::tsp
