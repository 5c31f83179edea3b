// Users' own problems, in memory. This header is installed, and so C++17.
#pragma once

#include <variant>
#include <vector>

#include "all_options.hpp"
#include "custom/definition.hpp"

namespace Atoll {

class Communicator;

struct CustomAnswer {
  double fitness = 0;
  std::variant<std::vector<int>, std::vector<double>> genome;  // for Permutations, or for Reals
};

struct CustomResult : CustomAnswer {
  RunSummary run;
};

// The definition comes from minimise() or maximise(). Throws InputError for a bad space or bad options. With
// a communicator, all of its ranks call this with the same definition and options, and all get the result.
CustomResult solve(const Definition& definition, const Options& options = {},
                   Observer& observer = Observer::none(), Communicator* communicator = nullptr);

}  // namespace Atoll
