// Applies a model to data that may number its features differently.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "rank/model.hpp"

namespace Atoll::rank {

// The model in terms of the data's feature ids: by name if both have names, and otherwise as it is. Throws
// InputError if the data lacks one of its features, or if only one of the two is of runs.
Model align_to(Model model, const Dataset& data);

// For each wanted run, the place of the given one: those of equal names are paired, and the rest in order.
// The given names must be distinct. Throws InputError unless there are as many of each.
std::vector<int> match_runs(std::span<const std::string> wanted, std::span<const std::string> given);

// For the user: one for each run that match_runs() pairs with one of another name.
std::vector<std::string> notes_on_pairing(std::span<const std::string> wanted,
                                          std::span<const std::string> given);

}  // namespace Atoll::rank
