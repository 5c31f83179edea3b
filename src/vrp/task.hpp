// An instance that is ready to be searched. Files, arrays and every instance of a batch become one.
#pragma once

#include <string>

#include "vrp/solution.hpp"

namespace Atoll::vrp {

// The best routes of a search, by the user's own figures.
struct Answer {
  Routes routes;
  double cost;
  std::vector<std::string> violations;  // of the fleet's size, or of missing roads

  // Throws RunError if there are violations.
  void require_solution() const;
};

class Task {
 public:
  // Resolves the rounding. Throws InputError for data that is bad or plainly has no solution.
  Task(Instance instance, VrpOptions& options, const DataChecks& checks, int threads);
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  const Instance& instance() const { return instance_; }
  const Prepared& prepared() const { return prepared_; }
  // The best if the customers are few, or else the user's, or else a quick one.
  const Solution& first() const { return first_; }
  // Of all that shapes the answer, the options aside.
  std::uint64_t fingerprint() const;

  // It is never worse than the user's own solution.
  Answer answer_from(Routes found) const;

 private:
  Answer measure(Routes routes) const;

  Instance instance_;
  Prepared prepared_;
  Objective objective_;
  std::optional<Routes> given_;
  Solution first_;
};

}  // namespace Atoll::vrp
