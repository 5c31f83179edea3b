// One generation's work on a day's members. Each is cut into regions, each region is annealed in one or more
// trials, and the best trial of each is kept.
#pragma once

#include "vrp/rich/cut.hpp"

namespace Atoll::vrp::rich {

// What a generation does to every member.
struct Plan {
  RandomKey random_key;
  double progress;  // through the search, from 0 to 1
  Annealing annealing;
  int trials = 1;  // of a member, but every region has one
  double chance_to_dissolve = 0;
  Aim aim = {};
  // If the workloads are being evened out: how far each member's target lies below its longest.
  std::optional<Cost> squeeze = {};
};

class Generation {
 public:
  // Cuts the members, which must stay as they are until they are joined.
  void begin(const Prepared& prepared, std::span<Solution> members, const Plan& plan, int threads);

  int trials() const { return static_cast<int>(trials_.size()); }
  // From this trial on. Those that have been run must then be recorded.
  Batch batch(int first);
  void record(int first, int count);

  // What has been recorded here, and what every rank has.
  Bytes outcomes() const;
  void record(ByteView outcomes);

  // Replaces the members, and returns the number of moves. A region that has had no trial stays as it was.
  std::int64_t join(int threads);

 private:
  // Of a member.
  struct Cuts {
    std::vector<Part> parts;
    std::vector<Region> regions;
    std::vector<Entry> entries;
    int first_trial = 0;
    int end_trial = 0;
  };

  void cut_member(std::size_t member, const Plan& plan);
  void join_member(std::size_t member);
  std::span<std::uint16_t> successors_of(int trial) {
    return std::span(successors_).subspan(trial * row_length_, row_length_);
  }

  const Prepared* prepared_ = nullptr;
  std::span<Solution> members_;
  std::vector<Cuts> cuts_;
  std::vector<Region> regions_;
  std::vector<Entry> entries_;
  std::vector<Trial> trials_;
  std::vector<char> is_done_;  // by trial, as are these
  std::vector<Value> changes_;
  std::vector<std::uint16_t> successors_;
  std::size_t row_length_ = 0;
};

}  // namespace Atoll::vrp::rich
