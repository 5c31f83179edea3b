// Self-contained HTML pages, which need nothing but the files of run folders.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "report/route_record.hpp"

namespace Atoll {

// The text of route.csv or, from the run that has just written it, the route itself.
struct RouteSource {
  std::string csv;
  RouteRecord record = {};

  bool empty() const { return csv.empty() && record.visits == 0; }
};

// The text of a folder's files. Those that a run does not have are empty.
struct RunFiles {
  std::filesystem::path folder;
  std::string result;
  std::string history;
  std::string config;
  RouteSource route;
  std::string model;
  std::string lengths = {};
  std::string first_labelled = {};  // a few lines of labelled.txt
};

struct RunReport {
  std::string page;
  std::string drawing;  // the tour as plain SVG, if it has coordinates
};

// These throw InputError, naming the file, when one is missing or is not what a run writes.
RunFiles read_run_files(const std::filesystem::path& folder);
RunFiles read_run_files(const std::filesystem::path& folder, RouteSource route);
RunReport run_report(const RunFiles& files);
std::string comparison_report(const std::vector<RunFiles>& runs);

// The folders themselves, or for one that is not a run, such as a sweep's, the runs in it.
std::vector<std::filesystem::path> find_runs(const std::vector<std::filesystem::path>& folders);

}  // namespace Atoll
