// The options that every solver takes: the common ones, and each problem's own. Installed, and so C++17.
#pragma once

#include "custom/options.hpp"
#include "engine/options.hpp"
#include "engine/summary.hpp"
#include "rank/options.hpp"
#include "tsp/options.hpp"
#include "vrp/options.hpp"

namespace Atoll {

struct Options : CommonOptions {
  TspOptions tsp;
  BatchOptions batch;
  RankOptions rank;  // fusion reads its fitness, empty_queries and folds
  FusionOptions fuse;
  VrpOptions vrp;
  CustomOptions custom;
};

struct RunSummary : CommonSummary {
  // With the automatic values that shaped the search filled in, so that they repeat the run on any hardware.
  Options options;
};

}  // namespace Atoll
