// The report on a run for a black box. A run for a Definition has none of its fields, and gets no cards.
#pragma once

#include "app/problem.hpp"

namespace Atoll::custom {

Captions trial_captions(const Json& result);
std::string trial_cards(const Json& result, const std::filesystem::path& folder);

}  // namespace Atoll::custom
