// The one run loop. It owns stopping, migration, history and checkpoints, and drives any strategy.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "engine/checkpoint.hpp"
#include "engine/migration.hpp"
#include "engine/progress.hpp"
#include "engine/stopping.hpp"
#include "engine/strategy.hpp"
#include "support/stopwatch.hpp"

namespace Atoll {

struct RunPlan {
  StopSettings stop;
  MigrationSettings migration;
  bool may_converge = true;  // if not, ranks need not confer after every generation

  std::filesystem::path folder;  // for checkpoints and the STOP file; empty for a run that keeps nothing
  double checkpoint_seconds = 300;
  std::string settings;  // stored in checkpoints, with the fingerprint of the data
  std::uint64_t fingerprint = 0;

  Stopwatch job;  // since the process began
  Stopwatch run;  // since loading began

  // Called on the root rank: whenever the ranks have conferred, and now and then with the best answer so far.
  std::function<void(const Progress&)> show = [](const Progress&) {};
  std::function<void(const Individual&)> keep = [](const Individual&) {};
};

// The same on every rank.
struct Outcome {
  Progress progress;
  StopReason stopped_by = StopReason::kNone;
  Individual champion;
  std::uint64_t population_hash = 0;
  std::int64_t resumed_from = 0;
};

// Collective. Starts from the checkpoint if there is one.
Outcome evolve(const Context& context, Strategy& strategy, const RunPlan& plan,
               CheckpointReader* checkpoint = nullptr);

}  // namespace Atoll
