// One generation's work on some members, of one instance or of many. Each is cut into regions, each region is
// annealed in one or more trials, and the best trial of each is kept.
#pragma once

#include <functional>

#include "vrp/partition.hpp"

namespace Atoll::vrp {

// What a generation does to every member of a population.
struct Plan {
  RandomKey random_key;
  double progress;  // through the search, from 0 to 1
  Cutting cutting;  // its trials are each member's, but every region has one
  Annealing annealing;
  int donor_offset = 0;  // from each member to its donor, round the population
};

// The part of a member's trials from begin / whole up to end / whole.
struct Share {
  std::int64_t begin = 0;
  std::int64_t end = 1;
  std::int64_t whole = 1;

  bool is_whole() const { return end - begin == whole; }
};

struct Assignment {
  const Prepared* prepared;
  Solution* member;
  int index;  // in its population
  Plan plan;
  int model = 0;  // for its regions
  Share share = {};
};

class Generation {
 public:
  // Cuts the members, which must stay as they are until they are joined.
  void begin(std::vector<Assignment> assignments, int threads);

  std::span<const Region> regions() const { return std::span(regions_).first(first_regions_.back()); }
  // In the order of their regions.
  std::span<const Trial> trials_left() const { return std::span(trials_).subspan(trials_done_); }
  // Of the first trials that are left.
  void record(std::span<const Outcome> outcomes);

  // For members whose trials are shared among ranks: the outcomes here, and those of every rank in turn.
  Bytes shared_outcomes() const;
  void record_shared(const std::vector<Bytes>& by_rank);

  // Replaces the members. A region that has had no trial stays as it was.
  void join(int threads);

  // That have been tried here, by assignment.
  const std::vector<std::int64_t>& moves() const { return moves_; }

 private:
  // Runs body(assignment's index, threads for it).
  void for_each_member(int threads, const std::function<void(std::size_t, int)>& body) const;
  void add_trials(std::size_t index);
  void record(int region, const Outcome& outcome);

  std::vector<Assignment> assignments_;
  std::vector<Partition> partitions_;
  std::vector<int> first_regions_{0};  // by assignment, and then all of them
  std::vector<Region> regions_;        // it only grows, since regions are large
  std::vector<Trial> trials_;
  std::size_t trials_done_ = 0;
  std::vector<std::optional<Outcome>> best_;  // by region
  std::vector<std::int64_t> moves_;
};

}  // namespace Atoll::vrp
