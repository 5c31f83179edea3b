// `atoll length` for a batch: scores any solver's tours, and solves nothing.
#pragma once

#include <filesystem>
#include <string>

#include "app/config/config.hpp"
#include "tsp/app/keys.hpp"

namespace Atoll::tsp {

// The mean length on a line and, if the batch has references, the mean gap above them on another. The config
// and the settings are a batch's.
std::string score_batch(const Settings& settings, const Config& config, const std::filesystem::path& tours);

}  // namespace Atoll::tsp
