// The step between the checks and the search, for a single tour and for every instance of a batch. Cities at
// one place are merged, and a matrix with few roads gets a passable tour to start from.
#pragma once

#include <optional>

#include "all_options.hpp"
#include "cluster/placement.hpp"
#include "engine/search.hpp"
#include "tsp/itinerary.hpp"
#include "tsp/repeats.hpp"

namespace Atoll::tsp {

// What preparing may use.
struct Preparation {
  Communicator& ranks;
  const Placement& placement;
  Observer& observer;
  std::function<bool()> interrupted;  // on this rank
};

class Prepared {
 public:
  // Collective. The spec comes from checked_spec(). It and the options must outlive this object. Resolves
  // tsp.merge if it merges.
  Prepared(const TourSpec& spec, Options& options, const Preparation& preparation);

  // What to search, and a tour of it to start from, unless that is empty.
  const TourSpec& spec() const { return merged_ ? merged_->merged() : whole_; }
  const Tour& warm_start() const { return warm_start_; }
  // What restoring adds to any tour's length.
  double added_length() const { return merged_ ? merged_->added_length() : 0; }

  // The user's answer from a tour of spec(). It is no longer than any warm start.
  Itinerary restore(const Tour& found) const;

 private:
  // Returns whether the places are to be searched in the end. If not, `merged_` is left set if they are worth
  // a search beforehand.
  bool merge_repeats(const Preparation& preparation);
  void start_passable(const Preparation& preparation);
  Tour presolve(const Preparation& preparation) const;

  const TourSpec& whole_;
  const Options& options_;
  int threads_;
  std::optional<Repeats> merged_;
  Tour warm_start_;
};

}  // namespace Atoll::tsp
