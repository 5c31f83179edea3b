// A run folder's files, parsed as far as a report needs them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/chart.hpp"
#include "report/report.hpp"

namespace Atoll {

// result.json and history.csv.
struct RunRecord {
  std::string problem;
  std::string stopped_by;
  std::string device;
  std::string version;
  std::string population_hash;
  double best = 0;
  double seed = 0;
  double generations = 0;
  double evaluations = 0;
  double seconds = 0;
  double population = 0;
  double islands = 0;
  double ranks = 0;
  double threads = 0;
  double gpu_workers = 0;
  std::vector<Bar> timing;
  std::optional<double> lower_bound;
  std::optional<double> gap;   // of a tour above that bound
  std::string passes;          // the schedule that a search for a tour took, if it had one
  std::string fitness;         // of a ranking run, as in "ndcg@10"
  std::optional<double> test;  // its value on the test data

  // By generation.
  std::vector<Point> bests;
  std::vector<Point> means;
  std::vector<Point> diversities;

  bool ranks_documents() const { return problem == "rank" || problem == "fuse"; }
};

RunRecord parse_run(const RunFiles& files);
RouteRecord parse_route(const RunFiles& files);

}  // namespace Atoll
