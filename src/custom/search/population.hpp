// An elitist genetic algorithm for any space and any number of objectives. Its operators are drawn by how
// often their children have lately survived.
#pragma once

#include <deque>

#include "custom/search/method.hpp"
#include "custom/search/variation.hpp"

namespace Atoll::custom {

// The size of a population that has several objectives.
inline int front_population_for(std::int64_t horizon) {
  constexpr std::int64_t kGenerations = 120;
  constexpr std::int64_t kSmallest = 16;
  constexpr std::int64_t kLargest = 100;
  return static_cast<int>(std::clamp(horizon / kGenerations, kSmallest, kLargest));
}

class Population : public Method {
 public:
  Population(const Space& space, const Sizes& sizes);

  Point propose(Random& random) override;
  void learn(std::span<const Candidate> candidates, Random& random) override;

  // The steps of learn(), for a method that has candidates from elsewhere too.
  void offer(const Candidate& candidate, bool is_own);
  void select();

 private:
  static constexpr int kNoOperator = -1;

  struct Member {
    Candidate candidate;
    int made_by = kNoOperator;  // until it has survived once
  };
  struct Record {
    Operator which;
    double children = 1;  // these two fade
    double survivors = 1;
  };

  int draw_operator(Random& random) const;
  const Point& draw_parent(Random& random) const;
  std::vector<int> ranking() const;
  void restart_if_stalled(Random& random);

  const Space& space_;
  int objectives_;
  int size_;
  std::vector<Record> records_;
  std::vector<Member> members_;  // the best first
  std::vector<Member> newcomers_;
  std::deque<int> proposed_by_;

  // With one objective, a population that has stalled starts again near the best point so far.
  Candidate best_;
  Standing best_since_restart_;
  std::int64_t stalled_ = 0;
  Point restart_from_;
  std::size_t outdated_ = 0;  // the proposals that were made before the restart
};

}  // namespace Atoll::custom
