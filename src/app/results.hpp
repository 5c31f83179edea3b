// The files that every run leaves, whatever its problem.
#pragma once

#include <filesystem>
#include <vector>

#include "app/job.hpp"

namespace Atoll {

// The fields of result.json that do not depend on the problem.
Json common_result(const Config& config, const Context& context, const Outcome& outcome);

void write_json(const std::filesystem::path& file, const Json& json);
void write_history(const std::filesystem::path& file, const std::vector<HistoryRow>& history);

}  // namespace Atoll
