// What every run leaves, whatever its problem: config.toml, result.json and history.csv. A report takes it
// from memory when the run ends, or from the folder later.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/problem_list.hpp"
#include "engine/options.hpp"
#include "engine/summary.hpp"
#include "io/json.hpp"

namespace Atoll {

struct RunRecord {
  std::filesystem::path folder;
  Config config;
  std::string config_text;
  std::shared_ptr<Mode> mode;
  Json result;
  std::vector<GenerationSummary> history;
};

// Throws InputError, naming the file, when one is missing or is not what a run writes.
RunRecord read_run_record(const std::filesystem::path& folder, const ProblemList& problems);

// The folders themselves, or for one that is not a run, such as a sweep's, the runs in it.
std::vector<std::filesystem::path> find_runs(const std::vector<std::filesystem::path>& folders);

// The fields of result.json that all problems have. `best` is null, for the problem to set.
Json common_fields(const std::string& problem, const CommonOptions& options, const CommonSummary& run,
                   std::string_view stopped_by);

// Writes result.json and history.csv.
void write_run_record(const RunRecord& run);

}  // namespace Atoll
