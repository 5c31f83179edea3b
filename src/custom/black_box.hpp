// A user's objective that may be slow, may fail, and has parameters of any kind: a function or a program.
// docs/reference/objectives.md is the manual. This header is installed, and so C++17.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "all_options.hpp"
#include "engine/evolution/parameter.hpp"

namespace Atoll {

class Communicator;

// A point holds the parameters' values in turn: a number, the index of a choice, or all the items of a
// permutation. Its values are the objectives, which are minimised, and then the constraints, which hold where
// they are at most 0.
struct BlackBox {
  using Numbers = std::vector<double>;

  std::vector<Parameter> parameters;

  // Set one of these three. Every worker's thread calls a function, and a std::exception from it fails the
  // points that it was given.
  std::function<Numbers(const Numbers& point)> function = {};
  std::function<std::vector<Numbers>(const std::vector<Numbers>& points)> vectorised = {};
  std::vector<std::string> command = {};

  // These are the config keys of the same names.
  int objectives = 1;
  std::optional<int> constraints = {};
  std::optional<std::filesystem::path> directory = {};
  std::optional<double> timeout = {};
};

// A function throws it to cancel the run. The points that it was given count as not tried.
struct CancelRun {};

// One evaluation.
struct Trial {
  std::int64_t index = 0;  // in the order in which the points were chosen
  std::vector<double> point;
  std::vector<double> values = {};  // empty if it failed
  std::string failure = {};
  double seconds = 0;
};

struct BlackBoxAnswer {
  // With several objectives, the point of the front that is nearest to the best of each. If no point is
  // feasible, the nearest to that. Absent if no trial has succeeded.
  std::optional<Trial> best;
  bool is_feasible = false;
  // With several objectives: the feasible trials that no other dominates, by their first objective.
  std::vector<Trial> front;
  std::int64_t failures = 0;
  std::string first_failure;
};

struct BlackBoxResult : BlackBoxAnswer {
  RunSummary run;
};

// Throws InputError for a bad box or bad options, and RunError if the first trials all fail. With a
// communicator, all of its ranks call this with the same box and options, and all get the result.
BlackBoxResult solve(const BlackBox& box, const Options& options = {}, Observer& observer = Observer::none(),
                     Communicator* communicator = nullptr);

}  // namespace Atoll
