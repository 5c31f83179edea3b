// Applies a model to data that may number its features differently.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rank/model.hpp"
#include "support/data_checks.hpp"

namespace Atoll::rank {

// The model in terms of the data's feature ids: by name if both have names, and otherwise as it is. Throws
// InputError if the data lacks one of its features, or if only one of the two is of runs.
Model align_to(Model model, const Dataset& data, const DataChecks& checks = {});

// For each wanted run, the place of the given one. Equal names are paired, then a name with the only one that
// holds it or that it holds, and the rest in order. The given names must be distinct. Throws InputError
// unless there are as many of each, and a data check refuses a guess by order among names.
std::vector<int> match_runs(std::span<const std::string> wanted, std::span<const std::string> given,
                            const DataChecks& checks);

// For the user: one for each run that match_runs() pairs with one of another name.
std::vector<std::string> notes_on_pairing(std::span<const std::string> wanted,
                                          std::span<const std::string> given);

}  // namespace Atoll::rank
