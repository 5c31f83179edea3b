// The course of a search for a black box, which the root rank keeps.
//
// Two generations are open at a time, and the next opens when the older closes. So workers need not wait for
// a generation's slowest trial, and yet what a generation knows depends on no timing. The method's state is
// never stored: a resume replays it on the journal's trials.
#pragma once

#include <deque>

#include "custom/trials/known_points.hpp"
#include "custom/trials/leaders.hpp"
#include "engine/stopping.hpp"
#include "engine/tasks/journal.hpp"

namespace Atoll::custom {

class Study {
 public:
  static constexpr int kOpenGenerations = 2;

  // The options are resolved, and the journal is open or null. All must outlive the study.
  Study(const BlackBox& box, const Space& space, const Options& options, Journal* journal);

  // The trials that nobody has been given yet: the oldest one, or all of its generation.
  std::vector<Trial> take(bool whole_generation);
  void record(Trial trial);

  // Closes the oldest generation, if all of its trials are recorded. Its row gets these seconds.
  bool close_generation(double seconds);
  // What the closed generations call for.
  StopReason stop() const { return stop_; }
  // After a stop from outside: counts the recorded trials of the open generations too.
  void cut_short();

  // Whether the first trials have all failed, in ways that call the objective itself into doubt.
  bool is_hopeless() const;
  // Its best is infinite, and its history empty, until a point is feasible.
  const Progress& progress() const { return progress_; }
  Leaders& leaders() { return leaders_; }
  std::optional<int> constraints() const { return constraints_; }
  std::uint64_t hash() const { return hash_.value(); }
  // The trials that count all lie below this index.
  std::int64_t end() const { return end_; }

 private:
  struct Proposal {
    Point point;
    KnownPoints::Values values;
    bool is_new;
  };
  struct Generation {
    std::int64_t first_index = 0;
    std::vector<Proposal> proposals = {};
    std::vector<Trial> trials = {};  // of the new proposals
    std::vector<bool> is_recorded = {};
    std::size_t missing = 0;
    std::size_t taken = 0;
  };

  void open_generation();
  void add_trial(Generation& generation, Point point);
  Point unknown_point(Random& random);
  bool may_add_trial() const;
  void count(std::span<Trial> trials);
  void summarise(const std::vector<Candidate>& candidates, double seconds);
  Random random_for(std::int64_t generation, Purpose purpose) const;

  const Space& space_;
  const Options& options_;
  int objectives_;
  std::optional<int> constraints_;
  Journal* journal_;
  std::unique_ptr<Method> method_;

  std::deque<Generation> open_;
  std::int64_t closed_ = 0;
  std::int64_t next_index_ = 0;
  std::int64_t next_listed_ = 0;
  std::int64_t end_ = 0;
  KnownPoints known_;

  Leaders leaders_;
  Progress progress_;
  Standing best_before_;
  StopReason stop_ = StopReason::kNone;
  Hash hash_;
  bool has_answered_ = false;
};

}  // namespace Atoll::custom
