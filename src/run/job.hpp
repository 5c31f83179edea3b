// A problem's part in a run: it reads the files that the config names, calls the solver, and writes the
// answer.
#pragma once

#include <nlohmann/json.hpp>

#include <filesystem>
#include <functional>
#include <string>

#include "api/session.hpp"
#include "config/config.hpp"
#include "custom/definition.hpp"
#include "io/json.hpp"
#include "report/route_record.hpp"

namespace Atoll {

struct JobOutput {
  RunSummary summary;
  // On the root rank only.
  Json fields = {};        // `best` and the problem's own fields of result.json
  std::string text = {};   // for standard output
  RouteRecord route = {};  // a tour, for the report

  const char* steps = "generations";  // what the summary's generations are
  bool unfinished = false;            // although the run was not interrupted

  bool is_unfinished() const { return unfinished || is_interruption(summary.stopped_by); }
};

struct Job {
  // Refuses what is wrong whatever the data. It may settle the device.
  std::function<void(const Config&, Options&)> check;
  // Collective. `options` are the config's, after check().
  std::function<JobOutput(const Config&, const Options&, Session&, const std::filesystem::path& folder)> run;
};

Job tsp_job();
Job batch_job();
Job rank_job();
Job fusion_job();

// `define` is called with custom.file, or "". `has_kernel` says whether nvcc compiled it.
Job custom_job(const std::function<Definition(const std::string&)>& define, bool has_kernel);

}  // namespace Atoll
