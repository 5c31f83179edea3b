// The files that every run leaves, whatever its problem.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "api/run_summary.hpp"
#include "io/json.hpp"

namespace Atoll {

// The value of `stopped_by`. A cancelled run was ended by the STOP file if that was seen, or else by a
// signal.
std::string_view stopped_by_field(StopReason reason, bool stop_file_seen);

// The fields of result.json that all problems have. `best` is null, for the problem to set.
Json common_fields(const std::string& problem, const RunSummary& run, std::string_view stopped_by);

void write_json(const std::filesystem::path& file, const Json& json);
void write_history(const std::filesystem::path& file, const std::vector<GenerationSummary>& history);

}  // namespace Atoll
